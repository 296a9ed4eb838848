#pragma once

// For formats that hold one mesh and no hierarchy.

#include <filesystem>
#include <span>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

struct LocalPositions {
    Vec3d origin{0, 0, 0};
    std::vector<Vec3f> positions;
};

/// Rounds to `float`. Points that lie far from the origin for their extent, as survey data does, are measured from
/// their centre, so that they keep their precision. All others keep their values.
LocalPositions localize(std::span<const Vec3d> points);

/// Adds the mesh, on a node at `origin`. Both are named after the file.
void add_single_mesh(Scene& scene, const std::filesystem::path& path, std::vector<Primitive> primitives,
                     const Vec3d& origin);

}  // namespace tondo
