#include "trace/path_tracer.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "trace/denoise.hpp"
#include "trace/integrator.hpp"
#include "trace/light_paths.hpp"

namespace tondo {
namespace {

/// With a time limit alone. Sums of floats stay true up to about here.
constexpr int most_samples = 1 << 20;
/// Before this many, a block's noise cannot be told.
constexpr int least_adaptive_samples = 16;

/// Tells the monitor how far the render is, and decides when it is to end early.
class Pace {
public:
    Pace(const ProgressMonitor& monitor, std::optional<double> time_limit, double work)
        : monitor_(monitor), time_limit_(time_limit), work_(work) {}

    /// The time limit lets the first round finish, so that the picture has no holes.
    bool should_stop(bool is_first_round) const { return is_cancelled_ || (!is_first_round && time_spent() >= 1); }

    void advance(double work) {
        const std::scoped_lock lock(mutex_);
        done_ += work;
        if (monitor_ && !monitor_(std::min(1.0, std::max(done_ / work_, time_spent())))) is_cancelled_ = true;
    }

    /// Adaptive sampling has found that only this much is left.
    void expect(double work_left) { work_ = done_ + work_left; }

private:
    double time_spent() const {
        return time_limit_ ? std::chrono::duration<double>(Clock::now() - start_).count() / *time_limit_ : 0;
    }

    using Clock = std::chrono::steady_clock;
    const ProgressMonitor& monitor_;
    std::optional<double> time_limit_;
    Clock::time_point start_ = Clock::now();
    std::mutex mutex_;
    double work_;
    double done_ = 0;
    std::atomic<bool> is_cancelled_ = false;
};

StrokeSizes stroke_sizes(const LensKey& lens, const View& view, const ShadingSpace& space, const Options& options) {
    const Vec3d eye = space.from(view.space.to_world()).origin;
    const double growth = length(lens.direction.y);
    const Vec3f slope = convert<float>(view.forward * growth);
    const double at_origin = view.is_orthographic ? length(lens.origin.y) : -dot(eye, view.forward) * growth;
    // A point is a disc with the area of the rasteriser's square.
    return {{slope.x, slope.y, slope.z, static_cast<float>(at_origin)},
            static_cast<float>(options.point_size) / std::sqrt(pi),
            static_cast<float>(options.line_width) / 2};
}

}  // namespace

struct PathTracer::State {
    const PreparedScene& prepared;
    Stats& stats;
    TracedScene scene{prepared};
    Rays rays{scene};

    /// The depth of what is in the middle of the picture, or else of the middle of the scene.
    double find_focus(const View& view, const LensKey& pinhole) const {
        const LensData lens{{&pinhole, 1}};
        Ray<TwinFloats> ray = camera_ray<TwinFloats>(lens, {0, 0}, Sequence<TwinFloats>::at(0, 0));
        ray.time = 0.5F;
        const Hit<float> hit = lane_of<Hit>(rays.first_hits(ray, 1), 0);
        const Vec3f found = lane_of(ray.origin + ray.direction * TwinFloats(hit.distance), 0);
        const Vec3d middle = prepared.bounds().empty() ? view.space.origin : prepared.bounds().center();
        const Vec3d target = hit.part != none ? scene.space().to_world().point(convert<double>(found)) : middle;
        const double depth = dot(target - view.space.origin, view.forward);
        return depth > 0 ? depth : scene.space().unit;
    }

    /// Returns the view as a pinhole.
    LensKey place_strokes(const View& view, const Options& options) {
        const LensKey pinhole = make_lens_key(view, scene.space(), scene.bounds(), 0, 1);
        rays.place_strokes(stroke_sizes(pinhole, view, scene.space(), options));
        return pinhole;
    }

    /// Also gives the `depth` that the picture is about.
    std::vector<LensKey> set_up_lens(const Camera& camera, const View& view, const Options& options, double& depth) {
        depth = find_focus(view, place_strokes(view, options));
        const double focus = options.focus.value_or(depth);
        std::vector<LensKey> keys;
        for (const Transform& pose : camera.motion.empty() ? std::vector{camera.world_from_camera} : camera.motion) {
            keys.push_back(make_lens_key(View({pose, camera.projection}, view.size, prepared.bounds()), scene.space(),
                                         scene.bounds(), options.aperture, focus));
        }
        return keys;
    }

    std::unique_ptr<Integrator> make_integrator(Exposure& shared, const Options& options, const Vec3d& focus,
                                                float exposure) const {
        if (options.mode == Mode::whitted) return make_whitted_integrator(shared, prepared, scene);
        if (options.mode != Mode::bidirectional && options.mode != Mode::photon) return make_path_integrator(shared);
        return make_two_way_integrator(
            shared, scene, options, convert<float>(scene.space().from(Transform::translation(focus)).origin), exposure);
    }

    void sample(Integrator& integrator, Film& film, const Options& options, float exposure,
                const ProgressMonitor& monitor) {
        const StageTimer timer(stats, "paths");
        const bool is_endless = options.time_limit && options.mode != Mode::whitted;
        const int wanted = options.spp.value_or(is_endless ? most_samples : integrator.default_samples());
        // The other modes have no noise, or a part of it that a pixel's own samples do not show.
        const bool is_adaptive = options.adaptive && options.mode == Mode::path;
        std::vector<int> blocks(film.blocks().size());
        std::iota(blocks.begin(), blocks.end(), 0);
        Pace pace(monitor, options.time_limit, static_cast<double>(blocks.size()) * wanted);
        std::uint64_t paths = 0;
        for (int done = 0; done < wanted && !blocks.empty() && !pace.should_stop(done == 0);) {
            const int samples = integrator.begin_round(done, wanted - done);
            const std::size_t block_paths = std::size_t{Film::block_pixels} * samples;
            const std::size_t job_size = std::min<std::size_t>(Wave::capacity / block_paths, 64);
            parallel_for((blocks.size() + job_size - 1) / job_size, [&](std::size_t job, int worker) {
                if (pace.should_stop(done == 0)) return;
                const std::size_t first = job * job_size;
                const std::span<const int> part =
                    std::span(blocks).subspan(first, std::min(job_size, blocks.size() - first));
                integrator.sample({part, samples, paths + first * block_paths}, worker);
                for (const int block : part) film.close_block(block, samples, exposure);
                pace.advance(static_cast<double>(part.size()) * samples);
            });
            done += samples;
            paths += blocks.size() * block_paths;
            if (!is_adaptive || done < least_adaptive_samples) continue;
            std::erase_if(blocks, [&](int block) { return film.blocks()[block].noise < options.noise; });
            pace.expect(static_cast<double>(blocks.size()) * (wanted - done));
        }
        for (const Film::Block& block : film.blocks())
            stats.counts["paths"] += std::uint64_t{Film::block_pixels} * block.samples;
        stats.counts["rays"] += integrator.ray_count();
    }
};

PathTracer::PathTracer(const PreparedScene& scene, Stats& stats) {
    const StageTimer timer(stats, "hierarchy");
    state_ = std::make_unique<State>(scene, stats);
}

PathTracer::~PathTracer() = default;

bool PathTracer::sees_more(const PreparedScene& scene) {
    return std::ranges::any_of(scene.draws(), [](const Draw& draw) {
        return !std::holds_alternative<std::monostate>(draw.geometry->exact());
    });
}

void PathTracer::for_each_sight(const View& view, const Options& options, const SightVisitor& visit) {
    const StageTimer timer(state_->stats, "passes");
    state_->place_strokes(view, options);
    state_->rays.blends_exactly = true;
    tondo::for_each_sight(state_->scene, state_->rays, view, visit);
}

Radiance PathTracer::render(const Camera& camera, const Options& options, float exposure,
                            const ProgressMonitor& monitor) {
    const View view(camera, options.size, state_->prepared.bounds());
    state_->rays.blends_exactly = options.mode == Mode::whitted;
    double depth = 0;
    const std::vector<LensKey> keys = state_->set_up_lens(camera, view, options, depth);
    const std::vector<PathState> path_states = compile_light_paths(options.lpe);
    Film film(view.size, {.sky = options.background == BackgroundChoice(BackgroundPreset::env),
                          .guides = options.denoise && options.mode != Mode::whitted,
                          .light_paths = static_cast<int>(options.lpe.size())});

    Exposure shared{.scene = state_->scene.data(),
                    .rays = state_->rays,
                    .lens = {keys, options.filter, options.aperture > 0, keys.size() > 1 || state_->scene.has_motion()},
                    .size = view.size,
                    .seed = hash(options.seed, 0x5EED),
                    .film = film};
    shared.scene.path_states = options.lpe.empty() ? nullptr : path_states.data();
    shared.scene.bounces = options.bounces;
    if (options.clamp) shared.scene.clamp = static_cast<float>(*options.clamp) / exposure;
    const std::unique_ptr<Integrator> integrator =
        state_->make_integrator(shared, options, view.space.origin + view.forward * depth, exposure);
    state_->sample(*integrator, film, options, exposure, monitor);

    Radiance radiance = film.develop();
    integrator->finish(radiance);
    if (film.contents().guides) {
        const StageTimer timer(state_->stats, "denoise");
        denoise(radiance, exposure);
    }
    return radiance;
}

}  // namespace tondo
