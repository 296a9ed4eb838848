#pragma once

// From the camera and the options to what the kernels read, on any device.

#include <functional>

#include "tondo/stats.hpp"
#include "trace/film.hpp"
#include "trace/lens.hpp"
#include "trace/stopping.hpp"
#include "trace/traced_scene.hpp"

namespace tondo {

/// One view of a scene.
class Shot {
public:
    /// `find_distance` gives how far a camera's ray gets, if it hits anything. It is called once, if `depth` is needed.
    using Rangefinder = std::function<std::optional<float>(const Ray<float>&)>;
    /// `bounds` are the scene's in the world.
    Shot(const TracedScene& scene, const Bounds& bounds, const Camera& camera, const Options& options,
         const Rangefinder& find_distance);

    View view;
    StrokeSizes strokes;
    /// In the world: of what is in the middle of the picture, or else of the middle of the scene.
    double depth = 0;
    std::vector<LensKey> keys;

    /// It points to `keys`.
    LensData lens() const {
        LensData data = lens_;
        data.keys = keys;
        return data;
    }

private:
    LensData lens_;
};

StrokeSizes stroke_sizes(const TracedScene& scene, const View& view, const Options& options);
Film::Contents film_contents(const Options& options);
std::int32_t picture_seed(const Options& options);
/// Sets the bounces and the clamp. `exposure` is the factor with which the picture will be shown.
void apply_limits(const Options& options, float exposure, TraceData& scene);
/// Denoises it, if it has guides.
void clean_up(Radiance& radiance, float exposure, Stats& stats);

}  // namespace tondo
