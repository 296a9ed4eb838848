#include "realtime/scene_view.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// Scaled so that unit normals stay near unit length.
Transform normal_transform(const Transform& map) {
    const auto normalized = [](const Transform& any) {
        const double longest = std::max({length(any.x), length(any.y), length(any.z)});
        return longest > 0 ? Transform::scaling(1 / longest) * any : any;
    };
    return normalized(normalized(map).for_normals());
}

DrawView see(const Draw& draw, const View& view) {
    const Transform from_mesh = view.space.from(draw.world_from_mesh);
    DrawView seen{.draw = &draw,
                  .mesh = draw.geometry->mesh(),
                  .projection = Affine(view.projection * from_mesh),
                  .placement = {Affine(from_mesh), Affine(normal_transform(from_mesh)), draw.is_mirrored ? -1.F : 1.F},
                  .alpha_needs = {.frame = false},
                  .is_orthographic = view.is_orthographic};
    for (const Lookup& lookup : draw.material->lookups) {
        seen.needs.uv_sets |= 1U << lookup.uv_set;
        if (lookup.has(Map::normal)) seen.needs.tangent = seen.mesh.layout.tangent_row != none;
        if (lookup.has(Map::base_color)) seen.alpha_needs.uv_sets = 1U << lookup.uv_set;
    }
    return seen;
}

}  // namespace

SceneView::SceneView(const PreparedScene& prepared, const View& new_view, int samples)
    : scene(prepared),
      view(new_view),
      grid(view.size, samples),
      unprojection(view.projection.inverse()),
      draws_(scene.draws().size()) {
    parallel_ranges(draws_.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) draws_[index] = see(scene.draws()[index], view);
    });
}

}  // namespace tondo
