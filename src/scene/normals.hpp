#pragma once

#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// Calls `visit(a, b, c, normal)` with each finite triangle's vertices, and a normal as long as twice its area.
template <class Visit>
void for_each_triangle(const Primitive& primitive, const Visit& visit) {
    for (std::size_t first = 0; first + 2 < primitive.indices.size() && primitive.topology == Topology::triangles;
         first += 3) {
        const std::uint32_t* const corners = &primitive.indices[first];
        const auto edge = [&](int to) {
            return convert<double>(primitive.positions[corners[to]] - primitive.positions[corners[0]]);
        };
        if (const Vec3d normal = cross(edge(1), edge(2)); std::isfinite(length(normal)))
            visit(corners[0], corners[1], corners[2], normal);
    }
}

/// Gives each corner a vertex of its own, with its triangle's normal.
Primitive with_flat_normals(const Primitive& source);

/// Gives each vertex the mean normal, by area, of the triangles at the vertices of its group, which is named by one of
/// them. Tangents are dropped.
void make_normals(Primitive& primitive, std::span<const std::uint32_t> groups);

}  // namespace tondo
