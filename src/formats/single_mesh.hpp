#pragma once

// For formats that hold one mesh and no hierarchy.

#include <span>
#include <string>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

struct LocalPositions {
    Vec3d origin{0, 0, 0};
    std::vector<Vec3f> positions;
};

/// Where points are measured from, so that they keep their precision as `float`: their centre if they lie far from the
/// origin for their extent, as survey data does, and else the origin itself.
Vec3d local_origin(const Bounds& bounds);

/// Measures from the `local_origin`, and rounds.
LocalPositions localize(std::span<const Vec3d> points);

/// Adds the mesh, on a node at `origin`. Both get the name.
void add_single_mesh(Scene& scene, const std::string& name, std::vector<Primitive> primitives, const Vec3d& origin);

}  // namespace tondo
