#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tondo/vector.hpp"

namespace tondo {

/// For each vertex, the first one that has exactly its position, normal and texture coordinates.
std::vector<std::uint32_t> weld(std::span<const Vec3f> positions, std::span<const Vec3f> normals,
                                std::span<const Vec2f> uvs);

}  // namespace tondo
