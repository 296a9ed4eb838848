#pragma once

#include "prepare/geometry.hpp"

namespace tondo {

/// The three corners of one of a geometry's elements, in double precision, after `map`.
inline std::array<Vec3d, 3> corners_of(const Geometry& geometry, int element, const Transform& map) {
    const MeshData mesh = geometry.mesh();
    const auto corner = [&](std::int32_t offset) {
        return map.point(convert<double>(mesh.vertices[offset / 4].xyz()));
    };
    const Vec4<std::int32_t>& offsets = mesh.elements[element];
    return {corner(offsets.x), corner(offsets.y), corner(offsets.z)};
}

}  // namespace tondo
