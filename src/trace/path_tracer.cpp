#include "trace/path_tracer.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <numeric>

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "trace/denoise.hpp"
#include "trace/light_paths.hpp"
#include "trace/wavefront.hpp"

namespace tondo {
namespace {

constexpr int default_samples = 64;
/// With a time limit alone. Sums of floats stay true up to about here.
constexpr int most_samples = 1 << 20;
/// Before this many, a block's noise cannot be told.
constexpr int least_adaptive_samples = 16;

/// The first rounds are short, so that there is soon a whole picture and a guess at each pixel's brightness.
int round_size(int done, int wanted) {
    return std::min(done == 0 ? 1 : done == 1 ? 3 : done == 4 ? 12 : done < 64 ? 16 : 32, wanted - done);
}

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

    std::vector<LensKey> set_up_lens(const Camera& camera, const View& view, const Options& options) {
        const LensKey pinhole = make_lens_key(view, scene.space(), scene.bounds(), 0, 1);
        rays.place_strokes(stroke_sizes(pinhole, view, scene.space(), options));
        const double focus = options.focus ? *options.focus : find_focus(view, pinhole);
        std::vector<LensKey> keys;
        for (const Transform& pose : camera.motion.empty() ? std::vector{camera.world_from_camera} : camera.motion) {
            keys.push_back(make_lens_key(View({pose, camera.projection}, view.size, prepared.bounds()), scene.space(),
                                         scene.bounds(), options.aperture, focus));
        }
        return keys;
    }

    void sample(Exposure& shared, const Options& options, float exposure, const ProgressMonitor& monitor) {
        const StageTimer timer(stats, "paths");
        Film& film = shared.film;
        const int wanted = options.spp.value_or(options.time_limit ? most_samples : default_samples);
        std::vector<int> blocks(film.blocks().size());
        std::iota(blocks.begin(), blocks.end(), 0);
        Pace pace(monitor, options.time_limit, static_cast<double>(blocks.size()) * wanted);
        std::vector<std::optional<Wavefront>> workers(thread_count());

        for (int done = 0; done < wanted && !blocks.empty() && !pace.should_stop(done == 0);) {
            const int samples = round_size(done, wanted);
            const std::size_t job_size = std::min(Wavefront::capacity / (Film::block_pixels * samples), 64);
            parallel_for((blocks.size() + job_size - 1) / job_size, [&](std::size_t job, int worker) {
                if (pace.should_stop(done == 0)) return;
                const std::span<const int> part =
                    std::span(blocks).subspan(job * job_size, std::min(job_size, blocks.size() - job * job_size));
                if (!workers[worker]) workers[worker].emplace(shared, scene);
                workers[worker]->add_samples(part, samples);
                for (const int block : part) film.close_block(block, samples, exposure);
                pace.advance(static_cast<double>(part.size()) * samples);
            });
            done += samples;
            if (!options.adaptive || done < least_adaptive_samples) continue;
            std::erase_if(blocks, [&](int block) { return film.blocks()[block].noise < options.noise; });
            pace.expect(static_cast<double>(blocks.size()) * (wanted - done));
        }
        for (const Film::Block& block : film.blocks())
            stats.counts["paths"] += std::uint64_t{Film::block_pixels} * block.samples;
        for (const std::optional<Wavefront>& worker : workers) stats.counts["rays"] += worker ? worker->ray_count() : 0;
    }
};

PathTracer::PathTracer(const PreparedScene& scene, Stats& stats) {
    const StageTimer timer(stats, "hierarchy");
    state_ = std::make_unique<State>(scene, stats);
}

PathTracer::~PathTracer() = default;

Radiance PathTracer::render(const Camera& camera, const Options& options, float exposure,
                            const ProgressMonitor& monitor) {
    const View view(camera, options.size, state_->prepared.bounds());
    const std::vector<LensKey> keys = state_->set_up_lens(camera, view, options);
    const std::vector<PathState> path_states = compile_light_paths(options.lpe);
    Film film(view.size, {.sky = options.background == BackgroundChoice(BackgroundPreset::env),
                          .guides = options.denoise,
                          .light_paths = static_cast<int>(options.lpe.size())});

    Exposure shared{.scene = state_->scene.data(),
                    .rays = state_->rays,
                    .lens = {keys, options.filter, options.aperture > 0, keys.size() > 1 || state_->scene.has_motion()},
                    .center_pixel = view.center_pixel(),
                    .seed = hash(options.seed, 0x5EED),
                    .film = film};
    shared.scene.path_states = options.lpe.empty() ? nullptr : path_states.data();
    shared.scene.bounces = options.bounces;
    if (options.clamp) shared.scene.clamp = static_cast<float>(*options.clamp) / exposure;
    state_->sample(shared, options, exposure, monitor);

    Radiance radiance = film.develop();
    if (options.denoise) {
        const StageTimer timer(state_->stats, "denoise");
        denoise(radiance, exposure);
    }
    return radiance;
}

}  // namespace tondo
