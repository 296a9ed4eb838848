#pragma once

#include "realtime/rasterizer.hpp"
#include "trace/radiosity/radiosity.hpp"

namespace tondo {

/// The radiosity of one pose, and a rasteriser that shows it.
class BakedLight {
public:
    /// `scene` and `stats` must outlive it.
    BakedLight(const PreparedScene& scene, const Options& options, Stats& stats, const ProgressMonitor& monitor);

    /// Whether a solution for the one holds for the other, in the same scene.
    static bool serves(const Options& before, const Options& after);

    void draw(const View& view, int samples, const Finish& finish, Frame& frame) {
        rasterizer_.draw_color(view, samples, finish, frame);
    }
    /// `exposure` is a factor on its colours.
    Primitive mesh(float exposure) const;

private:
    Radiosity radiosity_;
    PreparedScene lit_scene_;
    Options options_;
    Rasterizer rasterizer_;
};

}  // namespace tondo
