#pragma once

#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// A binary PLY file of the mesh's triangles. `rgb` has three bytes a vertex, or none.
Buffer<std::uint8_t> encode_ply(const Primitive& mesh, std::span<const std::uint8_t> rgb = {});

}  // namespace tondo
