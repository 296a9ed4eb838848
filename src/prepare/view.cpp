#include "prepare/view.hpp"

#include "base/fail.hpp"
#include "math/angles.hpp"
#include "scene/finite.hpp"

namespace tondo {

Intrinsics intrinsics_of(const Projection& projection, Size size, double unit) {
    if (const auto* const given = std::get_if<Intrinsics>(&projection)) return *given;
    const auto* const perspective = std::get_if<Perspective>(&projection);
    const double height = perspective != nullptr ? 2 * std::tan(to_radians(perspective->fov) / 2)
                                                 : std::get<Orthographic>(projection).height / unit;
    return {size.height / height, size.height / height, (size.width - 1) / 2.0, (size.height - 1) / 2.0};
}

View::View(const Camera& camera, Size picture_size, const Bounds& scene_bounds)
    : size(picture_size),
      is_orthographic(std::holds_alternative<Orthographic>(camera.projection)),
      forward(normalize(-camera.world_from_camera.z)) {
    const Transform& pose = camera.world_from_camera;
    if (!is_finite(pose) || forward == Vec3d{}) fail("the camera's transform is not finite, or has no direction");
    const double farthest =
        scene_bounds.empty() ? 0 : length(scene_bounds.center() - pose.origin) + length(scene_bounds.size()) / 2;
    space = {pose.origin, farthest > 0 ? 1.01 * farthest : 1};

    const auto [fx, fy, cx, cy] = intrinsics_of(camera.projection, size, space.unit);
    if (!(fx > 0 && fy > 0 && std::isfinite(fx + fy + cx + cy))) fail("the camera's projection is out of range");
    const Vec3d principal{cx - center_pixel().x, cy - center_pixel().y, 0};
    Transform from_camera{.x = {fx, 0, 0}, .y = {0, -fy, 0}, .z = {0, 0, -1}};
    if (is_orthographic) {
        from_camera.origin = principal;
    } else {
        from_camera.z = from_camera.z - principal;
    }
    const Transform axes = Transform::look_at({}, forward, pose.y);
    right = axes.x;
    up = axes.y;
    projection = from_camera * axes.inverse();
}

View View::scaled(double factor) const {
    const auto count = [&](int pixels) { return static_cast<int>(std::ceil(pixels * factor)) + 4; };
    View other = *this;
    other.size = {count(size.width), count(size.height)};
    other.projection = Transform{.x = {factor, 0, 0}, .y = {0, factor, 0}} * projection;
    return other;
}

}  // namespace tondo
