#pragma once

#include <deque>

#include "gpu/tree_builder.hpp"
#include "gpu/waves.hpp"
#include "tondo/progress.hpp"
#include "trace/shot.hpp"

namespace tondo::gpu {

/// The path mode on a card.
class DeviceTracer {
public:
    /// Builds the tree, and uploads the scene. All three must outlive it; `waves` can serve pose after pose.
    DeviceTracer(const PreparedScene& scene, Waves& waves, Stats& stats);

    /// As `PathTracer::render`. If the picture is small, the first of the `coming` views are sampled with it, and kept
    /// for when they are asked for with the same options.
    Radiance render(const Camera& camera, std::span<const Camera> coming, const Options& options, float exposure,
                    const ProgressMonitor& monitor);
    void forget_pictures() { ready_.clear(); }

private:
    std::optional<float> find_distance(const Ray<float>& ray) const;
    void sample(std::span<const Camera> cameras, const Options& options, float exposure,
                const ProgressMonitor& monitor);
    Launch set_up(std::span<const Camera> cameras, const Options& options, Arena& memory) const;

    const PreparedScene& prepared_;
    Waves& waves_;
    Stats& stats_;
    TracedScene scene_;
    BuiltTree triangles_;
    Arena memory_;
    Launch launch_;
    std::deque<std::pair<Camera, Radiance>> ready_;
};

}  // namespace tondo::gpu
