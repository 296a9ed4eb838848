#pragma once

#include "raster/scene_bins.hpp"
#include "realtime/visibility.hpp"

namespace tondo {

/// Draws nothing but depths, as `ClipPoint` defines them. It keeps its memory from one picture to the next.
class DepthPainter {
public:
    /// `depths` has room for `view.size` of them.
    void draw(const PreparedScene& scene, const View& view, const BinningRules& rules, float* depths);

    Image<float> draw(const PreparedScene& scene, const View& view, const BinningRules& rules) {
        Image<float> depths(view.size, 1);
        draw(scene, view, rules, depths.values.data());
        return depths;
    }

private:
    Bins bins_;
    std::vector<Visibility> workers_;
};

/// How much deeper one pixel is than another, in pixels' widths, is the difference of their depths times this.
template <Lane Float>
TONDO_KERNEL Float pixels_per_depth(const View& view, Float depth) {
    return view.is_orthographic ? Float(view.focal_length()) : view.focal_length() / max(Float(1e-30F), depth);
}

}  // namespace tondo
