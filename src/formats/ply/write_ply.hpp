#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// A binary PLY file of triangles, with their normals and 8-bit sRGB colours if they have them.
Buffer<std::uint8_t> encode_ply(const Primitive& mesh);

}  // namespace tondo
