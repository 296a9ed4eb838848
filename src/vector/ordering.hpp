#pragma once

// The order in which polygons are painted, from the back to the front.

#include "prepare/prepared_scene.hpp"
#include "vector/polygon.hpp"
#include "vector/polygon_grid.hpp"

namespace tondo {

/// The painter's algorithm: by the depth of each one's middle.
void sort_by_depth(std::vector<Polygon>& polygons);

/// Where two pierce each other, cuts the smaller along the line where they meet.
void cut_piercing(std::vector<Polygon>& polygons, const PolygonGrid& grid);

/// Newell, Newell and Sancha 1972: each comes after all that it overlaps from the front, and is split where those
/// overlap in a cycle. None may pierce another. Where the order is free, a draw's polygons stay together.
void sort_by_overlap(std::vector<Polygon>& polygons, const PreparedScene& scene);

}  // namespace tondo
