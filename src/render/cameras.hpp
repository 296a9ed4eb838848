#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "prepare/shutter.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// What framing needs to know of the posed geometry, in the world.
struct Extent {
    Bounds bounds;  ///< Exact; empty if nothing is drawn.
    /// The largest `dot(direction, vertex - bounds.center())`. A call costs microseconds to a millisecond.
    std::function<double(const Vec3d& direction)> reach;
};

/// The views that `options` ask for: at least one.
std::vector<Camera> choose_cameras(const Scene& scene, const Moments& moments, const Extent& extent,
                                   const Options& options);

/// What `fov`, `ortho` or `intrinsics` asks for. It replaces the projection of any camera from a file.
std::optional<Projection> chosen_projection(const Options& options);

/// `options.up`, or else the world's.
Vec3d chosen_up(const Options& options);

/// The nodes that hold a camera, in the order that `options.camera` counts them: that of `Scene::cameras`.
std::vector<int> camera_nodes(const Scene& scene);

}  // namespace tondo
