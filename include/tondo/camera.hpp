#pragma once

#include <variant>
#include <vector>

#include "tondo/transform.hpp"

namespace tondo {

struct Perspective {
    double fov = 40;  ///< Vertical, in degrees.
    bool operator==(const Perspective&) const = default;
};

struct Orthographic {
    double height = 2;  ///< Of the view, in world units.
    bool operator==(const Orthographic&) const = default;
};

/// OpenCV's pinhole model, in pixels: the centre of the top left pixel is (0, 0).
struct Intrinsics {
    double fx = 0;
    double fy = 0;
    double cx = 0;
    double cy = 0;
    bool operator==(const Intrinsics&) const = default;
};

using Projection = std::variant<Perspective, Orthographic, Intrinsics>;

/// Looks down its -Z, with +Y up the picture. Nothing in front of it is clipped.
struct Camera {
    Transform world_from_camera;  ///< Any scale in it is ignored.
    Projection projection;
    /// If it moves: where it is at evenly spaced moments, from when the shutter opens to when it closes.
    std::vector<Transform> motion;

    static Camera look_at(const Vec3d& eye, const Vec3d& target, const Projection& projection = {},
                          const Vec3d& up = {0, 1, 0}) {
        return {Transform::look_at(eye, target, up), projection};
    }
    bool operator==(const Camera&) const = default;
};

}  // namespace tondo
