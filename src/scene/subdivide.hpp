#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// Halves the edges of a primitive of triangles until none is longer than `longest`, and keeps its shape. Whether and
/// where an edge is cut depends only on its ends, so triangles that met along it still do, in any primitive.
void subdivide(Primitive& primitive, float longest);

}  // namespace tondo
