#pragma once

// The built-in raster look. Triangles are binned, and then each tile goes through visibility, shading and finishing
// while it is in the cache.

#include "base/stats.hpp"
#include "realtime/finish.hpp"
#include "realtime/light_rig.hpp"
#include "realtime/shader.hpp"

namespace tondo {

class Rasterizer {
public:
    /// All three must outlive it.
    Rasterizer(const PreparedScene& scene, const Options& options, Stats& stats);

    /// The scene has been posed anew.
    void forget_pose() { rig_.reset(); }

    /// The options have changed.
    void reconfigure();

    /// Fills `Frame::color` and `Frame::linear`, unless they are empty.
    void draw_color(const View& view, int samples, const Finish& finish, Frame& frame);
    /// Calls `work` with the light that `draw_color` shades by.
    void with_lighting(const View& view, const std::function<void(const Lighting&)>& work);
    /// Fills the geometric passes that are not empty, with one object alone or with all.
    void draw_passes(const View& view, Frame& frame, std::optional<std::uint32_t> object = std::nullopt);
    /// Onto premultiplied RGBA.
    void draw_outlines(const View& view, float width, Image<float>& picture);

private:
    /// One thread's memory.
    struct Worker {
        Visibility visibility;
        Batcher batcher;
        LightList lights;
        Shader shader;
        BatchPoints points;
        std::uint64_t fragments = 0;
    };

    Lighting lighting_in(const View& view);
    std::optional<ScreenOcclusion> find_occlusion(const View& view, bool is_wanted);
    void draw_lit(const View& view, int samples, const BinningRules& rules, const Lighting& lighting,
                  const Finish& finish, Frame& frame);
    ScreenPyramid draw_pyramid(const View& view, Features without, Features only, const Lighting& lighting);
    void for_each_tile(const SceneView& seen, const BinningRules& rules,
                       const std::function<void(int tile, Worker&)>& work);

    const PreparedScene& scene_;
    const Options& options_;
    Stats& stats_;
    BinningRules rules_;
    std::vector<Vec4f> ramp_;
    std::optional<LightRig> rig_;
    DepthPainter painter_;
    Bins bins_;
    Buffer<Worker> workers_;
};

}  // namespace tondo
