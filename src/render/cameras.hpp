#pragma once

#include <functional>
#include <vector>

#include "scene/pose.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// What framing needs to know of the posed geometry, in the world.
struct Extent {
    Bounds bounds;  ///< Exact; empty if nothing is drawn.
    /// The largest `dot(direction, vertex - bounds.center())`. A call costs microseconds to a millisecond.
    std::function<double(const Vec3d& direction)> reach;
};

/// The views that `options` ask for: at least one.
std::vector<Camera> choose_cameras(const Scene& scene, const Pose& pose, const Extent& extent, const Options& options);

}  // namespace tondo
