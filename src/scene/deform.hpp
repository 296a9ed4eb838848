#pragma once

#include "scene/pose.hpp"

namespace tondo {

struct DeformedPrimitive {
    Primitive primitive;  ///< Without influences or morph targets.
    /// The node's transform. For a skin, a frame near the joints, so that `float` positions stay precise far from the
    /// origin.
    Transform world_from_mesh;
};

/// For each joint, the map from the mesh as it was bound to the world, less `origin`.
std::vector<Transform> joint_matrices(const Skin& skin, const Pose& pose, const Vec3d& origin);

/// Whether the node's skin or morph weights change `primitive`.
bool is_deformed(const Scene& scene, const Pose& pose, int node, const Primitive& primitive);

/// Applies the node's morph weights, then its skin.
DeformedPrimitive deform(const Scene& scene, const Pose& pose, int node, const Primitive& primitive);

}  // namespace tondo
