#pragma once

// Drops what opaque polygons hide.

#include "vector/polygon_grid.hpp"
#include "vector/samples.hpp"

namespace tondo {

NearnessPicture draw_nearness(const std::vector<Polygon>& polygons, const View& view);

/// Quickly drops those that lie well behind every sample in and around them.
void drop_buried(std::vector<Polygon>& polygons, const NearnessPicture& nearest, const View& view);

/// Drops those of which nothing is left when all that is in front of them is cut away.
void drop_covered(std::vector<Polygon>& polygons, const NearnessPicture& nearest);

/// The parts that no opaque polygon is in front of.
std::vector<Segment> visible_parts(std::span<const Segment> segments, std::span<const Polygon> polygons,
                                   const PolygonGrid& grid);

/// Whether a point of a polygon is not behind the sample there.
inline bool shows_at(const Polygon& polygon, const Vec2d& point, float nearest) {
    return polygon.nearness.at(point) + 2 * polygon.uncertainty(point) >= nearest;
}

}  // namespace tondo
