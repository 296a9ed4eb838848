#pragma once

#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// Along the normal of a triangle, and twice as long as its area.
inline Vec3d area_vector(std::span<const Vec3f> positions, const std::uint32_t* corners) {
    const Vec3d first = convert<double>(positions[corners[0]]);
    return cross(convert<double>(positions[corners[1]]) - first, convert<double>(positions[corners[2]]) - first);
}

/// Calls `visit(a, b, c, normal)` with each finite triangle's vertices and `area_vector`.
template <class Visit>
void for_each_triangle(const Primitive& primitive, const Visit& visit) {
    for (std::size_t first = 0; first + 2 < primitive.indices.size() && primitive.topology == Topology::triangles;
         first += 3) {
        const std::uint32_t* const corners = &primitive.indices[first];
        if (const Vec3d normal = area_vector(primitive.positions, corners); std::isfinite(dot(normal, normal)))
            visit(corners[0], corners[1], corners[2], normal);
    }
}

/// Gives each corner a vertex of its own, with its triangle's normal.
Primitive with_flat_normals(const Primitive& source);

/// For each vertex the mean normal, by area, of the triangles at the vertices of its group, which is named by one of
/// them. With no `groups`, each vertex is alone.
std::vector<Vec3f> mean_normals(const Primitive& primitive, std::span<const std::uint32_t> groups = {});

/// Gives the primitive its `mean_normals`, and drops its tangents.
void make_normals(Primitive& primitive, std::span<const std::uint32_t> groups);

}  // namespace tondo
