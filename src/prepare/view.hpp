#pragma once

#include "math/vectors.hpp"
#include "tondo/camera.hpp"
#include "tondo/image.hpp"

namespace tondo {

/// The world, moved and scaled so that `float` does it justice from one viewpoint.
struct ShadingSpace {
    Vec3d origin{};
    double unit = 1;

    Transform from_world() const { return Transform::scaling(1 / unit) * Transform::translation(-origin); }
    Transform to_world() const { return Transform::translation(origin) * Transform::scaling(unit); }
    /// `from_world() * world_from_mesh`, without the rounding of a large origin.
    Transform from(Transform world_from_mesh) const {
        world_from_mesh.origin = world_from_mesh.origin - origin;
        return Transform::scaling(1 / unit) * world_from_mesh;
    }
};

/// For an orthographic view, the focal lengths are pixels for each `unit`.
Intrinsics intrinsics_of(const Projection& projection, Size size, double unit);

/// A camera for a picture of one size, of a scene with known bounds.
struct View {
    /// Throws `Error` if the camera is not sound.
    View(const Camera& camera, Size picture_size, const Bounds& scene_bounds);

    Size size;
    bool is_orthographic = false;
    /// The eye is its origin, and the whole scene is within 1 of it.
    ShadingSpace space;
    Vec3d forward{};
    Vec3d right{}, up{};
    /// From that space to a pixel's x and y and the depth along the view axis. In perspective, x and y come
    /// multiplied by that depth. Pixel centres are at whole numbers, counted from `center_pixel`.
    Transform projection;

    /// The same view with `factor` pixels for each of these, and two more all round.
    View scaled(double factor) const;

    /// Pixels for each unit of its space: at a depth of 1, in perspective.
    float focal_length() const {
        return static_cast<float>(length(cross(forward, {projection.x.y, projection.y.y, projection.z.y})));
    }

    template <Lane Float>
    TONDO_KERNEL Vec3<Float> to_eye(const Vec3<Float>& position) const {
        return is_orthographic ? spread<Float>(convert<float>(-forward)) : -unit(position);
    }

    Vec2<int> center_pixel() const { return {size.width / 2, size.height / 2}; }
};

}  // namespace tondo
