#include "tondo/opencv.hpp"

#include "prepare/view.hpp"
#include "tondo/error.hpp"

namespace tondo {
namespace {

/// Between the two kinds of camera, either way.
constexpr Transform half_turn_about_x{.y = {0, -1, 0}, .z = {0, 0, -1}};

}  // namespace

Intrinsics pinhole_of(const Projection& projection, Size size) {
    if (std::holds_alternative<Orthographic>(projection)) throw Error("an orthographic camera has no intrinsics");
    return intrinsics_of(projection, size, 1);
}

Transform rigid_pose(const Camera& camera) {
    const View view(camera, {1, 1}, {});
    return {view.right, view.up, -view.forward, camera.world_from_camera.origin};
}

Transform opencv_from_world(const Camera& camera) { return half_turn_about_x * rigid_pose(camera).inverse(); }

Camera camera_from_opencv(const Intrinsics& intrinsics, const Transform& opencv_from_world) {
    return {opencv_from_world.inverse() * half_turn_about_x, intrinsics};
}

}  // namespace tondo
