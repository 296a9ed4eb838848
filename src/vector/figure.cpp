#include "vector/figure.hpp"

#include "vector/contours.hpp"
#include "vector/hiding.hpp"
#include "vector/ordering.hpp"
#include "vector/projection.hpp"
#include "vector/svg.hpp"

namespace tondo {
namespace {

/// The picture that the rasteriser makes of nothing.
Image<std::uint8_t> backdrop_of(const PreparedScene& scene, View view, const Finish& finish) {
    const Backdrop& backdrop = finish.backdrop;
    if (!backdrop.is_environment && backdrop.photograph == nullptr && !finish.ground) {
        if (!backdrop.color) return {};
        view.size = {1, 1};
    }
    const SceneView seen(scene, view, 1);
    Frame frame;
    frame.color.reshape(view.size, 4);
    Layers nothing;
    nothing.clear();
    parallel_for(seen.grid.tile_count(), [&](std::size_t tile) {
        finish_tile(seen, seen.grid.tile(static_cast<int>(tile)), nothing, finish, frame);
    });
    return std::move(frame.color);
}

}  // namespace

std::string draw_figure(const PreparedScene& scene, const View& view, const Options& options, const Finish& finish,
                        double outline, Rasterizer& rasterizer, Stats& stats) {
    Drawing drawing{.backdrop = backdrop_of(scene, view, finish), .line_width = outline};
    std::optional<StageTimer> timer(std::in_place, stats, "hiding");
    std::vector<Polygon> polygons = project_polygons(scene, view, options);
    const NearnessPicture nearest = draw_nearness(polygons, view);
    drop_buried(polygons, nearest, view);
    const PolygonGrid grid(polygons);
    if (outline > 0) {
        timer.emplace(stats, "outlines");
        drawing.lines = visible_parts(find_contours(scene, view, polygons, grid, outline), polygons, grid);
    }

    timer.emplace(stats, "sorting");
    if (options.sort == PolygonOrder::newell) cut_piercing(polygons, grid);
    drop_covered(polygons, nearest);
    options.sort == PolygonOrder::newell ? sort_by_overlap(polygons, scene) : sort_by_depth(polygons);
    timer.reset();

    rasterizer.with_lighting(view, [&](const Lighting& lighting) {
        timer.emplace(stats, "fills");
        drawing.fills = fill_polygons(polygons, nearest, SceneView(scene, view, 1), lighting, finish);
    });
    find_seams(drawing.fills, view);
    stats.counts["polygons"] += drawing.fills.size();
    timer.emplace(stats, "svg");
    return write_svg(drawing, scene, view);
}

}  // namespace tondo
