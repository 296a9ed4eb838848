#pragma once

#include "base/stats.hpp"
#include "gpu/device_tracer.hpp"
#include "realtime/rasterizer.hpp"
#include "render/baked_light.hpp"
#include "render/cameras.hpp"
#include "render/metering.hpp"
#include "trace/path_tracer.hpp"

namespace tondo {

/// A scene at one moment, and the built-in ways to draw it.
class Painter {
public:
    /// All three must outlive it. It starts at the moment that the options name.
    Painter(const Scene& scene, const Options& options, Stats& stats);

    void set_time(std::optional<double> time);
    /// The scene has changed.
    void update(const SceneChanges& changes);
    /// The options have changed. If the light has, or anything else about the scene, `update` must follow.
    void reconfigure(const Options& before, bool changes_light);
    std::optional<double> time() const { return time_; }
    const Moments& moments() const { return moments_; }
    const PreparedScene& prepared() const { return prepared_; }
    /// It refers to this, and holds until the time is set.
    Extent extent();

    /// Fills the images of `frame` that are not empty, and its light-path passes.
    void paint(const Camera& camera, Frame& frame, const ProgressMonitor& monitor);
    /// The radiosity mode's, exposed for that view.
    Primitive solution(const Camera& camera, const ProgressMonitor& monitor);
    /// The vector mode's, as SVG.
    std::string figure(const Camera& camera);
    /// The exposure. There is none yet if it is to be metered, and no view so far has had any light in it.
    std::optional<float> meter(const Camera& camera);
    std::vector<Image<float>> sample_share(const Camera& camera, const Share& share, const ProgressMonitor& monitor);
    /// For the next `paint`.
    void take_shares(const Camera& camera, std::span<const std::vector<Image<float>>> shares);
    /// See `Renderer::expect`.
    void expect(std::span<const Camera> cameras) {
        coming_.assign(cameras.begin(), cameras.end());
        next_coming_ = 0;
    }
    Image<std::uint8_t> whole_mask(const Camera& camera, std::uint32_t object);

private:
    void read_photograph();
    void pose(std::span<const Pose> poses, const SceneChanges& changes = {});
    const Ground* ground();
    ProgressMonitor watched(const ProgressMonitor& monitor);
    BakedLight& baked_light(const ProgressMonitor& monitor);
    PathTracer& tracer();
    void draw_passes(const View& view, Frame& frame);
    std::optional<float> new_exposure(const Camera& camera);
    float exposure(const Camera& camera) { return meter(camera).value_or(1); }
    Radiance trace(const Camera& camera, const Options& options, float exposure, const ProgressMonitor& monitor);
    Finish finish_for(const Camera& camera);
    Finish grounded(Finish finish, const View& view);
    void draw_light(const Camera& camera, const Finish& finish, Frame& frame, const ProgressMonitor& monitor);
    void draw_in_motion(const Camera& camera, const Finish& finish, Frame& frame);
    void paint_light(const Camera& camera, Frame& frame, const ProgressMonitor& monitor);

    const Scene& scene_;
    const Options& options_;
    Stats& stats_;
    std::optional<double> time_;
    Moments moments_;
    PreparedScene prepared_;
    Rasterizer rasterizer_{prepared_, options_, stats_};
    std::optional<PathTracer> tracer_;
    gpu::Waves device_waves_;
    std::optional<gpu::DeviceTracer> device_tracer_;
    std::vector<Camera> coming_;
    std::size_t next_coming_ = 0;
    std::optional<BakedLight> baked_;
    bool was_cancelled_ = false;
    std::optional<Ground> ground_;
    std::optional<Bounds> animated_bounds_;
    Image<float> photograph_;
    SettledExposures exposures_;
    std::optional<Radiance> joined_;
    Frame unfinished_, subframe_;
};

}  // namespace tondo
