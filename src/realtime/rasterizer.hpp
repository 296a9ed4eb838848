#pragma once

// The built-in raster look. Triangles are binned, and then each tile goes through visibility, shading and finishing
// while it is in the cache.

#include "base/stats.hpp"
#include "raster/scene_bins.hpp"
#include "realtime/finish.hpp"
#include "realtime/shader.hpp"
#include "realtime/shadow_map.hpp"
#include "realtime/visibility.hpp"

namespace tondo {

class Rasterizer {
public:
    /// `scene` and `stats` must outlive it.
    Rasterizer(const PreparedScene& scene, const Options& options, Stats& stats);

    /// Fills `Frame::color` and `Frame::linear`, unless they are empty.
    void draw_color(const View& view, int samples, const Finish& finish, Frame& frame);
    /// Fills the geometric passes that are not empty.
    void draw_passes(const View& view, Frame& frame);

private:
    /// One thread's memory.
    struct Worker {
        Visibility visibility;
        Batcher batcher;
        Shader shader;
        BatchPoints points;
        std::uint64_t fragments = 0;
    };

    Lighting lighting_in(const ShadingSpace& space);
    void draw_lit(const View& view, int samples, const BinningRules& rules, const Lighting& lighting,
                  const Finish& finish, Frame& frame);
    ScreenPyramid draw_pyramid(const View& view, Features without, Features only, const Lighting& lighting);
    void for_each_tile(const SceneView& seen, const BinningRules& rules,
                       const std::function<void(int tile, Worker&)>& work);

    const PreparedScene& scene_;
    Stats& stats_;
    BinningRules rules_;
    bool casts_shadows_;
    std::map<std::size_t, ShadowMap> shadow_maps_;  ///< By light.
    Bins bins_;
    Buffer<Worker> workers_;
};

}  // namespace tondo
