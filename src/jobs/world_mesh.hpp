#pragma once

#include "scene/pose.hpp"

namespace tondo {

/// Every triangle that is drawn, where it stands in the world, with positions alone.
Primitive world_mesh(const Scene& scene, const Pose& pose);

}  // namespace tondo
