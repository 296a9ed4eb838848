#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// A copy of a triangle primitive with normals, given tangents for `uv_set` by MikkTSpace's conventions. Vertices are
/// split where the frame is discontinuous; triangles keep their order. Where the set is missing or
/// degenerate, the tangents are still unit vectors square to the normals.
Primitive with_tangents(const Primitive& primitive, int uv_set);

}  // namespace tondo
