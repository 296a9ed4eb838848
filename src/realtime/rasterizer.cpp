#include "realtime/rasterizer.hpp"

#include "base/parallel.hpp"
#include "realtime/passes.hpp"

namespace tondo {
namespace {

bool is_directional(const PlacedLight& placed) { return placed.light.type == LightType::directional; }

/// The maps of all the lights together take at most what four of the largest do.
int shadow_map_side(std::ptrdiff_t count) {
    int side = 2048;
    for (std::ptrdiff_t room = 4; count > room && side > max_tile_side; room *= 4) side /= 2;
    return side;
}

}  // namespace

Rasterizer::Rasterizer(const PreparedScene& scene, const Options& options, Stats& stats)
    : scene_(scene),
      stats_(stats),
      rules_{.point_size = static_cast<float>(options.point_size),
             .line_width = static_cast<float>(options.line_width)},
      casts_shadows_(options.shadows && !scene.bounds().empty()) {}

Lighting Rasterizer::lighting_in(const ShadingSpace& space) {
    const StageTimer timer(stats_, "shadows");
    const std::span<const PlacedLight> lights = scene_.lights();
    const int side = shadow_map_side(std::ranges::count_if(lights, is_directional));
    Lighting lighting{&scene_.environment().data(), AlbedoTables::for_features(scene_.features())};
    for (std::size_t index = 0; index < lights.size(); ++index) {
        Lighting::Source& source = lighting.sources.emplace_back(lights[index].in(space));
        if (!casts_shadows_ || !is_directional(lights[index])) continue;
        source.shadow = shadow_maps_.try_emplace(index, scene_, lights[index].backward, side).first->second.in(space);
    }
    return lighting;
}

void Rasterizer::for_each_tile(const SceneView& seen, const BinningRules& rules,
                               const std::function<void(int, Worker&)>& work) {
    {
        const StageTimer timer(stats_, "geometry");
        bin_scene(scene_, seen.view, seen.grid, rules, bins_);
    }
    const StageTimer timer(stats_, "tiles");
    workers_.resize(thread_count());
    parallel_for(seen.grid.tile_count(),
                 [&](std::size_t tile, int worker) { work(static_cast<int>(tile), workers_[worker]); });
    stats_.counts["triangles_binned"] += bins_.triangle_count();
    for (Worker& worker : workers_) stats_.counts["fragments_shaded"] += std::exchange(worker.fragments, 0);
}

void Rasterizer::draw_color(const View& view, int samples, const Finish& finish, Frame& frame) {
    Lighting lighting = lighting_in(view.space);
    std::optional<ScreenPyramid> below_surfaces;
    std::optional<ScreenPyramid> behind_glass;
    if (scene_.features().has(Feature::subsurface)) {
        Lighting white = lighting;
        white.whitens = true;
        lighting.below_surfaces = &below_surfaces.emplace(draw_pyramid(view, {}, Feature::subsurface, white));
    }
    if (scene_.features().has(any_glass))
        lighting.behind_glass = &behind_glass.emplace(draw_pyramid(view, any_glass, {}, lighting));
    draw_lit(view, samples, rules_, lighting, finish, frame);
}

ScreenPyramid Rasterizer::draw_pyramid(const View& view, Features without, Features only, const Lighting& lighting) {
    BinningRules rules = rules_;
    rules.without = without;
    rules.only = only;
    Frame frame;
    frame.linear.reshape(view.size, 4);
    draw_lit(view, only ? 1 : 4, rules, lighting, {}, frame);
    return ScreenPyramid(std::move(frame.linear));
}

void Rasterizer::draw_lit(const View& view, int samples, const BinningRules& rules, const Lighting& lighting,
                          const Finish& finish, Frame& frame) {
    const SceneView seen(scene_, view, samples);
    for_each_tile(seen, rules, [&](int index, Worker& worker) {
        const Tile tile = seen.grid.tile(index);
        worker.visibility.draw(seen, bins_, index, std::nullopt);
        Layers& layers = worker.visibility.finish_layers();
        worker.batcher.for_each_batch(seen, tile, layers, [&](const DrawView& draw, const Batch& batch) {
            worker.shader.shade(draw, batch, view, lighting, layers);
            worker.fragments += batch.count;
        });
        finish_tile(seen, tile, layers, finish, frame);
    });
}

void Rasterizer::draw_passes(const View& view, Frame& frame) {
    const SceneView seen(scene_, view, 1);
    for_each_tile(seen, rules_, [&](int index, Worker& worker) {
        // Glass is a surface; the empty parts of a decal are not.
        constexpr float faintest_surface = 0.5F / 255;
        const Tile tile = seen.grid.tile(index);
        worker.visibility.draw(seen, bins_, index, faintest_surface);
        clear_passes(seen, tile, frame);
        worker.batcher.for_each_batch(
            seen, tile, worker.visibility.finish_layers(),
            [&](const DrawView& draw, const Batch& batch) { write_passes(seen, draw, batch, worker.points, frame); });
    });
}

}  // namespace tondo
