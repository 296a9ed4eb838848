#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// Tessellates each mesh that has a displacement map, and moves its vertices along their normals. Edges get as short as
/// a texel, or as about `most_triangles` for the mesh allow. Vertices that share a place move together, so no crack
/// opens.
void displace_meshes(Scene& scene, int most_triangles);

}  // namespace tondo
