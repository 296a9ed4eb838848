#include "realtime/shadow_map.hpp"

#include "base/parallel.hpp"
#include "raster/scene_bins.hpp"
#include "realtime/visibility.hpp"

namespace tondo {
namespace {

/// A floor, or a wall, with the whole scene and the light on one side of it shades nothing.
bool is_backdrop(const PreparedScene& scene, const Draw& draw, const Vec3d& to_light) {
    const Bounds& bounds = scene.bounds();
    const double tolerance = 1e-3 * length(bounds.size());
    for (int axis = 0; axis < 3; ++axis) {
        Vec3d inwards{};
        inwards[axis] = std::copysign(1.0, to_light[axis]);
        const Vec3d far_corner = to_light[axis] >= 0 ? bounds.low : bounds.high;
        const double top = draw.reach(inwards, far_corner);
        if (top < tolerance && top + draw.reach(-inwards, far_corner) < 1e-3 * tolerance) return true;
    }
    return false;
}

/// Looks along the light, and spends the map on what can cast a shadow.
View fit_view(const PreparedScene& scene, const Vec3d& to_light, int side) {
    Transform frame = Transform::look_at({}, -to_light, {0, 1, 0});
    const Vec3d center = scene.bounds().center();
    const double radius = std::max(length(scene.bounds().size()) / 2, 1e-30);
    Bounds casters;
    for (const Draw& draw : scene.draws()) {
        if (is_backdrop(scene, draw, to_light)) continue;
        casters.low = {-draw.reach(-frame.x, center, -casters.low.x), -draw.reach(-frame.y, center, -casters.low.y), 0};
        casters.high = {draw.reach(frame.x, center, casters.high.x), draw.reach(frame.y, center, casters.high.y), 0};
    }
    if (casters.empty()) casters = {{-radius, -radius, 0}, {radius, radius, 0}};

    const double extent = std::max({casters.size().x, casters.size().y, 1e-6 * radius});
    frame.origin = center + frame.vector(casters.center()) + frame.z * (1.01 * radius);
    return {{frame, Orthographic{extent * side / (side - 2 * ShadowData::margin - 2)}}, {side, side}, scene.bounds()};
}

}  // namespace

ShadowMap::ShadowMap(const PreparedScene& scene, const Vec3d& to_light, int side)
    : view_(fit_view(scene, to_light, side)), depths_(view_.size, 1) {
    const SceneView seen(scene, view_, 1);
    Bins bins;
    bin_scene(scene, view_, seen.grid, {.is_for_shadows = true}, bins);
    std::vector<Visibility> workers(thread_count());
    parallel_for(seen.grid.tile_count(), [&](std::size_t index, int worker) {
        Visibility& visibility = workers[worker];
        visibility.draw(seen, bins, static_cast<int>(index), shadow_alpha_cutoff);
        const Tile tile = seen.grid.tile(static_cast<int>(index));
        tile.for_each_block([&](int block) {
            const Vec2<int> at = tile.corner + view_.center_pixel() + Tile::offset_of(block);
            const bool is_margin =
                std::min(at.x, at.y) < ShadowData::margin || std::max(at.x, at.y) >= side - ShadowData::margin;
            store_block(depths_.at(at.x, at.y), std::ptrdiff_t{sizeof(float)} * side,
                        is_margin || visibility.is_empty() ? Floats(0) : visibility.depth(block, 0));
        });
    });
}

ShadowData ShadowMap::in(const ShadingSpace& space) const {
    const auto [x, y] = convert<double>(view_.center_pixel());
    // A little nearer, for the rounding of positions.
    constexpr double bias = 1e-5;
    const Transform map_from_projection{.z = {0, 0, -1}, .origin = {x, y, 1 + bias}};
    const Transform map_from_position = map_from_projection * view_.projection * view_.space.from(space.to_world());
    const double texels_per_unit = length(Vec3d{map_from_position.x.x, map_from_position.y.x, map_from_position.z.x});
    return {depths_.values.data(), depths_.size.width, Affine(map_from_position),
            static_cast<float>(1 / texels_per_unit)};
}

}  // namespace tondo
