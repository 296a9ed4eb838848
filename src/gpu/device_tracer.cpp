#include "gpu/device_tracer.hpp"

#include "base/parallel.hpp"
#include "base/stats.hpp"
#include "gpu/traversal.hpp"
#include "gpu/upload.hpp"
#include "trace/light_paths.hpp"
#include "trace/rounds.hpp"

namespace tondo::gpu {
namespace {

/// Pictures are sampled together up to about this many pixels.
constexpr std::size_t batch_pixels = std::size_t{1} << 20;

template <class T>
void download(const T* memory, auto& values) {
    Card::shared().copy(values.data(), memory, values.size() * sizeof(T));
}

}  // namespace

DeviceTracer::DeviceTracer(const PreparedScene& scene, Waves& waves, Stats& stats)
    : prepared_(scene), waves_(waves), stats_(stats), scene_(scene, Shapes::meshed) {
    const StageTimer timer(stats, "hierarchy");
    // Starting the card takes about as long as a large tree.
    parallel_for(2, [&](std::size_t task) {
        if (task == 0) triangles_ = build_triangle_tree(scene_.parts());
        if (task == 1) launch_.scene = upload_scene(scene_, memory_);
    });
    launch_.triangles = {memory_.upload(triangles_.nodes), memory_.upload(triangles_.primitives)};
    const auto is_mapped = [](const Emitter<float>& emitter) { return float_bits(emitter.part) != none; };
    if (std::ranges::any_of(scene_.parts(), may_let_through) || std::ranges::any_of(scene_.emitters(), is_mapped))
        launch_.reading = Reading::maps;
    if (scene_.features().has(Feature::thin_glass)) launch_.reading = Reading::thin_glass;
}

std::optional<float> DeviceTracer::find_distance(const Ray<float>& ray) const {
    Traversal traversal;
    traversal.start(triangles_.view(), ray.origin, ray.direction, 0, endless);
    traversal.run(triangles_.view(), [&](const LeafPrimitive& triangle) {
        Hit<float> hit;
        if (traversal.meets_visible(
                scene_.data(), triangle, true, [&] { return ray.time; }, hit) &&
            stops_ray(scene_.data(), ray, hit, 0, false, nullptr))
            traversal.far = hit.distance;
    });
    return traversal.far < endless ? std::optional(traversal.far) : std::nullopt;
}

Launch DeviceTracer::set_up(std::span<const Camera> cameras, const Options& options, Arena& memory) const {
    std::vector<DeviceView> views;
    std::vector<StrokeSizes> sizes;
    std::vector<LensKey> keys;
    for (const Camera& camera : cameras) {
        const Shot shot(scene_, prepared_.bounds(), camera, options,
                        [&](const Ray<float>& ray) { return find_distance(ray); });
        views.push_back({shot.lens(), shot.strokes});
        sizes.push_back(shot.strokes);
        keys.insert(keys.end(), shot.keys.begin(), shot.keys.end());
    }
    for (const LensKey* next = memory.upload(keys); DeviceView& view : views) {
        view.lens.keys = {next, view.lens.keys.size()};
        next += view.lens.keys.size();
    }

    Launch launch = launch_;
    const BuiltTree strokes = build_stroke_tree(scene_.parts(), sizes);
    launch.strokes = {memory.upload(strokes.nodes), memory.upload(strokes.primitives)};
    launch.views = memory.upload(views);
    launch.center_pixel = {options.size.width / 2, options.size.height / 2};
    launch.seed = picture_seed(options);
    if (!options.lpe.empty()) launch.scene.path_states = memory.upload(compile_light_paths(options.lpe));
    return launch;
}

void DeviceTracer::sample(std::span<const Camera> cameras, const Options& options, float exposure,
                          const ProgressMonitor& monitor) {
    Arena memory;
    Launch launch = set_up(cameras, options, memory);
    apply_limits(options, exposure, launch.scene);
    Film film(options.size, film_contents(options), static_cast<int>(cameras.size()));
    const std::size_t pixels = film.blocks.size() * FilmBlock::pixel_count;
    launch.view_blocks = static_cast<int>(film.blocks.size() / cameras.size());
    launch.exposure = exposure;
    launch.shows_sky = film.contents().sky;
    launch.passes = film.contents().light_paths;
    {
        const StageTimer timer(stats_, "upload");
        launch.blocks = memory.upload(film.blocks);
        launch.pixels = memory.zeros<FilmPixel>(pixels);
        launch.guides = film.contents().guides ? memory.zeros<FilmGuides>(pixels) : nullptr;
        launch.light_paths = memory.zeros<Vec3f>(pixels * launch.passes);
        constexpr int longest_round = path_round_size(INT_MAX, INT_MAX);
        waves_.prepare(launch, scene_.features(),
                       pixels * std::min(options.spp.value_or(longest_round), longest_round));
    }

    const StageTimer timer(stats_, "paths");
    const auto sample_blocks = [&](std::span<const int> blocks, int samples, Pace& pace) {
        const std::size_t most = waves_.capacity() / FilmBlock::pixel_count / samples;
        const std::size_t waves = (blocks.size() + most - 1) / most;
        for (std::size_t wave = 0; wave < waves && !pace.should_stop(); ++wave) {
            const std::size_t first = blocks.size() * wave / waves;
            const std::span<const int> part = blocks.subspan(first, blocks.size() * (wave + 1) / waves - first);
            stats_.counts["rays"] += waves_.run(launch, part, samples);
            ++stats_.counts["waves"];
            pace.advance(part.size() * samples);
        }
        download(launch.blocks, film.blocks);
    };
    stats_.counts["paths"] +=
        sample_in_rounds(film, {.begin = path_round_size, .sample = sample_blocks}, options, monitor);

    film.clear();
    download(launch.pixels, film.pixels);
    download(launch.guides, film.guides);
    download(launch.light_paths, film.light_paths);
    for (int picture = 0; const Camera& camera : cameras) ready_.emplace_back(camera, film.develop(picture++));
}

Radiance DeviceTracer::render(const Camera& camera, std::span<const Camera> coming, const Options& options,
                              float exposure, const ProgressMonitor& monitor) {
    if (ready_.empty() || ready_.front().first != camera) {
        ready_.clear();
        // A time limit is for each picture.
        const std::size_t others =
            options.time_limit ? 0 : std::max<std::size_t>(batch_pixels / options.size.area(), 1) - 1;
        std::vector cameras{camera};
        std::ranges::copy(coming.first(std::min(others, coming.size())), std::back_inserter(cameras));
        sample(cameras, options, exposure, monitor);
    }
    Radiance radiance = std::move(ready_.front().second);
    ready_.pop_front();
    clean_up(radiance, exposure, stats_);
    return radiance;
}

}  // namespace tondo::gpu
