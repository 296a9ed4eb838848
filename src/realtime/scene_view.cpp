#include "realtime/scene_view.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

DrawView see(const Draw& draw, const View& view) {
    const Transform from_mesh = view.space.from(draw.world_from_mesh);
    const MeshData mesh = draw.geometry->mesh();
    return {.draw = &draw,
            .mesh = mesh,
            .projection = Affine(view.projection * from_mesh),
            .placement = Placement::of(from_mesh, draw.is_mirrored),
            .needs = needs_to_shade(*draw.material, mesh.layout),
            .alpha_needs = needs_for_alpha(*draw.material),
            .is_orthographic = view.is_orthographic};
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
