#pragma once

#include <optional>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

/// A scene at one moment: one entry a node.
struct Pose {
    std::vector<Transform> world_from_node;
    std::vector<std::vector<float>> morph_weights;
};

/// The default pose, or the one at `time` seconds. Times beyond an animation's ends hold its first or last key.
/// Animations that move different things play together; of several that move the same thing, the first plays.
Pose pose_scene(const Scene& scene, std::optional<double> time);

/// The exact world bounds of the vertices that are drawn, morphed, skinned and instanced. Non-finite ones are skipped.
Bounds posed_bounds(const Scene& scene, const Pose& pose);

}  // namespace tondo
