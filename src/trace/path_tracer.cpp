#include "trace/path_tracer.hpp"

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "trace/integrator.hpp"
#include "trace/light_paths.hpp"
#include "trace/rounds.hpp"
#include "trace/shot.hpp"

namespace tondo {

struct PathTracer::State {
    const PreparedScene& prepared;
    Stats& stats;
    TracedScene scene{prepared};
    Rays rays{scene};

    std::optional<float> find_distance(const Ray<float>& ray) const {
        const Ray<TwinFloats> rays_alike{
            spread<TwinFloats>(ray.origin), 0, spread<TwinFloats>(ray.direction), ray.far, ray.time, {0, 0}};
        const Hit<float> hit = lane_of<Hit>(rays.first_hits(rays_alike, 1), 0);
        return hit.part != none ? std::optional(hit.distance) : std::nullopt;
    }

    std::unique_ptr<Integrator> make_integrator(Exposure& shared, const Options& options, const Shot& shot,
                                                float exposure) const {
        if (options.mode == Mode::whitted) return make_whitted_integrator(shared, prepared, scene);
        if (options.mode != Mode::bidirectional && options.mode != Mode::photon) return make_path_integrator(shared);
        const Vec3d focus = scene.space().from(shot.view.space.to_world()).origin +
                            shot.view.forward * (shot.depth / scene.space().unit);
        return make_two_way_integrator(shared, scene, options, convert<float>(focus), exposure);
    }

    void sample(Integrator& integrator, Film& film, const Options& options, float exposure,
                const ProgressMonitor& monitor, const Share& share) {
        const StageTimer timer(stats, "paths");
        std::uint64_t paths = 0;
        const auto sample_blocks = [&](std::span<const int> blocks, int samples, Pace& pace) {
            const std::size_t block_paths = std::size_t{FilmBlock::pixel_count} * samples;
            const std::size_t job_size = std::min<std::size_t>(Wave::capacity / block_paths, 64);
            parallel_for((blocks.size() + job_size - 1) / job_size, [&](std::size_t job, int worker) {
                if (pace.should_stop()) return;
                const std::size_t first = job * job_size;
                const std::span<const int> part = blocks.subspan(first, std::min(job_size, blocks.size() - first));
                integrator.sample({part, samples, paths + first * block_paths}, worker);
                for (const std::size_t block : part)
                    film.blocks[block].close(&film.pixels[block * FilmBlock::pixel_count], samples, exposure);
                pace.advance(part.size() * samples);
            });
            paths += blocks.size() * block_paths;
        };
        const Rounds rounds{integrator.default_samples(),
                            [&](int done, int most) { return integrator.begin_round(done, most); }, sample_blocks,
                            share};
        stats.counts["paths"] += sample_in_rounds(film, rounds, options, monitor);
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
    state_->rays.place_strokes(stroke_sizes(state_->scene, view, options));
    state_->rays.blends_exactly = true;
    tondo::for_each_sight(state_->scene, state_->rays, view, visit);
}

Radiance PathTracer::render(const Camera& camera, const Options& options, float exposure,
                            const ProgressMonitor& monitor, const std::optional<Share>& share) {
    const Bounds& bounds = state_->prepared.bounds();
    state_->rays.place_strokes(stroke_sizes(state_->scene, View(camera, options.size, bounds), options));
    state_->rays.blends_exactly = options.mode == Mode::whitted;
    const Shot shot(state_->scene, bounds, camera, options,
                    [&](const Ray<float>& ray) { return state_->find_distance(ray); });
    const std::vector<PathState> path_states = compile_light_paths(options.lpe);
    Film film(options.size, film_contents(options));
    film.clear();

    Exposure shared{state_->scene.data(), state_->rays, shot.lens(), options.size, picture_seed(options), film};
    shared.scene.path_states = options.lpe.empty() ? nullptr : path_states.data();
    apply_limits(options, exposure, shared.scene);
    const std::unique_ptr<Integrator> integrator = state_->make_integrator(shared, options, shot, exposure);
    state_->sample(*integrator, film, options, exposure, monitor, share.value_or(Share()));

    Radiance radiance = film.develop();
    integrator->finish(radiance);
    if (!share) clean_up(radiance, exposure, state_->stats);
    return radiance;
}

Radiance PathTracer::join(std::span<const std::vector<Image<float>>> shares, const Options& options, float exposure,
                          Stats& stats) {
    Film film(options.size, film_contents(options));
    film.clear();
    Radiance radiance = film.develop();
    join_shares(shares, radiance);
    clean_up(radiance, exposure, stats);
    return radiance;
}

}  // namespace tondo
