#include "realtime/rasterizer.hpp"

#include "base/parallel.hpp"
#include "realtime/classic_looks.hpp"
#include "realtime/outline.hpp"
#include "realtime/passes.hpp"

namespace tondo {

Rasterizer::Rasterizer(const PreparedScene& scene, const Options& options, Stats& stats)
    : scene_(scene), options_(options), stats_(stats) {
    reconfigure();
}

void Rasterizer::reconfigure() {
    rules_ = {.point_size = static_cast<float>(options_.point_size),
              .line_width = static_cast<float>(options_.line_width)};
    ramp_ = toon_ramp(options_);
}

Lighting Rasterizer::lighting_in(const View& view) {
    const StageTimer timer(stats_, "shadows");
    if (!rig_) rig_.emplace(scene_, options_, painter_);
    Lighting lighting{.environment = &scene_.environment().data(),
                      .albedos = AlbedoTables::for_features(scene_.features()),
                      .look = options_.shading,
                      .ramp = ramp_,
                      .wire_width = rules_.line_width};
    rig_->light(view, lighting);
    return lighting;
}

std::optional<ScreenOcclusion> Rasterizer::find_occlusion(const View& view, bool is_wanted) {
    if (!is_wanted || !options_.ao) return std::nullopt;
    const StageTimer timer(stats_, "occlusion");
    return ScreenOcclusion(scene_, view, painter_);
}

void Rasterizer::draw_outlines(const View& view, float width, Image<float>& picture) {
    const StageTimer timer(stats_, "outlines");
    tondo::draw_outlines(scene_, view, width, painter_, picture);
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
    with_lighting(view, [&](const Lighting& lighting) { draw_lit(view, samples, rules_, lighting, finish, frame); });
}

void Rasterizer::with_lighting(const View& view, const std::function<void(const Lighting&)>& work) {
    Lighting lighting = lighting_in(view);
    // Toon shading is to be flat.
    const bool feels_sky =
        !scene_.environment().is_dark() && options_.shading != Shading::unlit && options_.shading != Shading::toon;
    const std::optional<ScreenOcclusion> occlusion = find_occlusion(view, feels_sky);
    if (occlusion) lighting.occlusion = &*occlusion;
    std::optional<ScreenPyramid> below_surfaces;
    std::optional<ScreenPyramid> behind_glass;
    if (scene_.features().has(Feature::subsurface)) {
        Lighting white = lighting;
        white.whitens = true;
        lighting.below_surfaces = &below_surfaces.emplace(draw_pyramid(view, {}, Feature::subsurface, white));
    }
    if (scene_.features().has(any_glass))
        lighting.behind_glass = &behind_glass.emplace(draw_pyramid(view, any_glass, {}, lighting));
    work(lighting);
}

ScreenPyramid Rasterizer::draw_pyramid(const View& view, Features without, Features only, const Lighting& lighting) {
    BinningRules rules = rules_;
    rules.without = without;
    rules.only = only;
    Frame frame{.linear = ScreenPyramid::blank_picture(view.size)};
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
        if (layers.count() > 0) worker.lights.gather(lighting, tile);
        worker.batcher.for_each_batch(seen, tile, layers, [&](const DrawView& draw, const Batch& batch) {
            worker.shader.shade(draw, batch, view, lighting, worker.lights, layers);
            worker.fragments += batch.count;
        });
        finish_tile(seen, tile, layers, finish, frame);
    });
}

void Rasterizer::draw_passes(const View& view, Frame& frame, std::optional<std::uint32_t> object) {
    BinningRules rules = rules_;
    rules.object = object;
    const SceneView seen(scene_, view, 1);
    const std::optional<ScreenOcclusion> occlusion = find_occlusion(view, !frame.occlusion.empty());
    for_each_tile(seen, rules, [&](int index, Worker& worker) {
        // Glass is a surface; the empty parts of a decal are not.
        constexpr float faintest_surface = 0.5F / 255;
        const Tile tile = seen.grid.tile(index);
        worker.visibility.draw(seen, bins_, index, faintest_surface);
        clear_passes(seen, tile, frame);
        worker.batcher.for_each_batch(
            seen, tile, worker.visibility.finish_layers(), [&](const DrawView& draw, const Batch& batch) {
                write_passes(seen, draw, batch, occlusion ? &*occlusion : nullptr, worker.points, frame);
            });
    });
}

}  // namespace tondo
