#pragma once

#include "prepare/prepared_scene.hpp"
#include "raster/grid.hpp"

namespace tondo {

/// A draw as one view sees it.
struct DrawView {
    const Draw* draw;
    MeshData mesh;
    Affine projection;  ///< `View::projection`, from the mesh.
    Placement placement;
    SurfaceNeeds needs;        ///< To shade it,
    SurfaceNeeds alpha_needs;  ///< and to find its alpha.
    bool is_orthographic;
};

/// What every tile of one picture shares.
class SceneView {
public:
    SceneView(const PreparedScene& prepared, const View& new_view, int samples);

    const PreparedScene& scene;
    View view;
    Grid grid;
    Affine unprojection;  ///< The inverse of `View::projection`.

    const DrawView& draw(int index) const { return draws_[index]; }
    const DrawView& draw_of(std::int32_t element) const { return draws_[scene.draw_of(element)]; }

private:
    Buffer<DrawView> draws_;
};

}  // namespace tondo
