#pragma once

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Triangles as a binary PLY file. Their vertex colours are light, which is shown as a picture's would be.
Buffer<std::uint8_t> encode_ply(const Primitive& mesh, ToneCurve curve);

}  // namespace tondo
