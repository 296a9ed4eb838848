#pragma once

#include <string>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

/// Adds the mesh, on a node at `origin`. Both get the name.
void add_single_mesh(Scene& scene, const std::string& name, std::vector<Primitive> primitives, const Vec3d& origin);

}  // namespace tondo
