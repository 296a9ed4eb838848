#include "trace/shot.hpp"

#include "base/stats.hpp"
#include "trace/denoise.hpp"

namespace tondo {

Shot::Shot(const TracedScene& scene, const Bounds& bounds, const Camera& camera, const Options& options,
           const Rangefinder& find_distance)
    : view(camera, options.size, bounds),
      strokes(stroke_sizes(scene, view, options)),
      lens_{{}, options.filter, options.aperture > 0, camera.motion.size() > 1 || scene.has_motion()} {
    Vec3d target = bounds.empty() ? view.space.origin : bounds.center();
    if ((options.aperture > 0 && !options.focus) || options.mode == Mode::photon ||
        options.mode == Mode::bidirectional) {
        const LensKey pinhole = make_lens_key(view, scene.space(), scene.bounds(), 0, 1);
        const Ray<float> ray{pinhole.origin.z, 0, normalize(pinhole.direction.z), endless, 0.5F, {}};
        if (const std::optional<float> distance = find_distance(ray))
            target = scene.space().to_world().point(convert<double>(ray.origin + ray.direction * *distance));
    }
    depth = dot(target - view.space.origin, view.forward);
    if (!(depth > 0)) depth = scene.space().unit;
    for (const Transform& pose : camera.motion.empty() ? std::vector{camera.world_from_camera} : camera.motion)
        keys.push_back(make_lens_key(View({pose, camera.projection}, view.size, bounds), scene.space(), scene.bounds(),
                                     options.aperture, options.focus.value_or(depth)));
}

StrokeSizes stroke_sizes(const TracedScene& scene, const View& view, const Options& options) {
    const LensKey lens = make_lens_key(view, scene.space(), scene.bounds(), 0, 1);
    const Vec3d eye = scene.space().from(view.space.to_world()).origin;
    const double growth = length(lens.direction.y);
    const Vec3f slope = convert<float>(view.forward * growth);
    const double at_origin = view.is_orthographic ? length(lens.origin.y) : -dot(eye, view.forward) * growth;
    // A point is a disc with the area of the rasteriser's square.
    return {{slope.x, slope.y, slope.z, static_cast<float>(at_origin)},
            static_cast<float>(options.point_size) / std::sqrt(pi),
            static_cast<float>(options.line_width) / 2};
}

Film::Contents film_contents(const Options& options) {
    return {.sky = options.background == BackgroundChoice(BackgroundPreset::env),
            .guides = options.denoise && options.mode != Mode::whitted,
            .light_paths = static_cast<int>(options.lpe.size())};
}

std::int32_t picture_seed(const Options& options) { return hash(options.seed, 0x5EED); }

void apply_limits(const Options& options, float exposure, TraceData& scene) {
    scene.bounces = options.bounces;
    scene.clamp = options.clamp ? static_cast<float>(*options.clamp) / exposure : endless;
}

void clean_up(Radiance& radiance, float exposure, Stats& stats) {
    if (radiance.albedo.empty()) return;
    const StageTimer timer(stats, "denoise");
    denoise(radiance, exposure);
}

}  // namespace tondo
