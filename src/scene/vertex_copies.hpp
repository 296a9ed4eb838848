#pragma once

#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// Adds a copy of each of the `originals` to the vertices, with all that is needed to draw it.
void append_copies(Primitive& primitive, std::span<const std::uint32_t> originals);

}  // namespace tondo
