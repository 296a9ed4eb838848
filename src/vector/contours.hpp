#pragma once

// The lines of a drawing, before their hidden parts are removed.

#include "prepare/prepared_scene.hpp"
#include "prepare/view.hpp"
#include "vector/polygon.hpp"
#include "vector/polygon_grid.hpp"

namespace tondo {

/// Silhouettes, borders and creases of the triangles, and the creases where `polygons` pierce each other.
std::vector<Segment> find_contours(const PreparedScene& scene, const View& view, std::span<const Polygon> polygons,
                                   const PolygonGrid& grid, double width);

}  // namespace tondo
