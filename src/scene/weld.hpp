#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

/// For each vertex, the first one that has exactly its position, normal and texture coordinates. Either of
/// those may be left out.
std::vector<std::uint32_t> weld(std::span<const Vec3f> positions, std::span<const Vec3f> normals = {},
                                std::span<const Vec2f> uvs = {});

/// Whether the triangles enclose a volume: each edge is run along as often in one direction as in the other.
bool is_closed(const Primitive& primitive);

}  // namespace tondo
