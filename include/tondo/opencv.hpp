#pragma once

// Cameras as OpenCV has them: they look down their +Z, and +Y is down the picture.

#include "tondo/camera.hpp"
#include "tondo/image.hpp"

namespace tondo {

/// Throws `Error` for an orthographic projection.
TONDO_API Intrinsics pinhole_of(const Projection& projection, Size size);

/// The pose that is rendered from: without the scale or shear that `Camera::world_from_camera` may have.
TONDO_API Transform rigid_pose(const Camera& camera);

/// OpenCV's R and t.
TONDO_API Transform opencv_from_world(const Camera& camera);
TONDO_API Camera camera_from_opencv(const Intrinsics& intrinsics, const Transform& opencv_from_world);

}  // namespace tondo
