#pragma once

#include <cstddef>

namespace tondo {

/// Calls `keep(corner)` for each corner of the part of a convex polygon where `distance(corner)` is not negative
/// (Sutherland and Hodgman 1974). `between(a, b, weight)` makes a corner on an edge. It always starts from the kept
/// end, so that two polygons cut the edge that they share at the same point.
template <class Polygon, class Distance, class Between, class Keep>
void cut_polygon(const Polygon& polygon, const Distance& distance, const Between& between, const Keep& keep) {
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const auto& from = polygon[index];
        const auto& to = polygon[index + 1 == polygon.size() ? 0 : index + 1];
        const auto here = distance(from);
        const auto there = distance(to);
        if (here >= 0) keep(from);
        if (here > 0 && there < 0) keep(between(from, to, here / (here - there)));
        if (here < 0 && there > 0) keep(between(to, from, there / (there - here)));
    }
}

}  // namespace tondo
