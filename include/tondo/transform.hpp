#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "tondo/api.hpp"
#include "tondo/vector.hpp"

namespace tondo {

/// An affine map, as the images of the three axes and of the origin: the columns of its matrix.
struct TONDO_API Transform {
    Vec3d x{1, 0, 0};
    Vec3d y{0, 1, 0};
    Vec3d z{0, 0, 1};
    Vec3d origin{0, 0, 0};

    /// Scales, then rotates by the quaternion (x, y, z, w), which need not be of unit length, then translates.
    static Transform from_parts(const Vec3d& translation, const Vec4d& rotation, const Vec3d& scale);
    static Transform translation(const Vec3d& offset) { return {.origin = offset}; }
    static Transform scaling(double factor) { return {{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}; }
    /// Counter-clockwise, seen from the tip of `axis`.
    static Transform rotation(const Vec3d& axis, double degrees);
    /// A rigid frame at `eye` whose -Z points at `target` and whose +Y is as near `up` as can be. If `up` is along the
    /// line of sight, another is chosen.
    static Transform look_at(const Vec3d& eye, const Vec3d& target, const Vec3d& up);

    /// Entry by entry, which suits two that differ little.
    static Transform between(const Transform& a, const Transform& b, double weight) {
        const auto mixed = [&](const Vec3d& from, const Vec3d& to) { return from + (to - from) * weight; };
        return {mixed(a.x, b.x), mixed(a.y, b.y), mixed(a.z, b.z), mixed(a.origin, b.origin)};
    }

    Vec3d vector(const Vec3d& v) const { return x * v.x + y * v.y + z * v.z; }
    Vec3d point(const Vec3d& p) const { return vector(p) + origin; }
    double determinant() const { return dot(x, cross(y, z)); }
    /// Not finite if the determinant is zero.
    Transform inverse() const;
    /// Maps normals, up to a positive factor. Unlike the inverse transpose, it exists for a map that flattens.
    Transform for_normals() const;

    /// `first`, then this.
    Transform operator*(const Transform& first) const {
        return {vector(first.x), vector(first.y), vector(first.z), point(first.origin)};
    }
    bool operator==(const Transform&) const = default;
};

/// An axis-aligned box, empty by default.
struct Bounds {
    static constexpr double infinity = std::numeric_limits<double>::infinity();
    Vec3d low{infinity, infinity, infinity};
    Vec3d high{-infinity, -infinity, -infinity};

    bool empty() const { return !(low.x <= high.x); }
    Vec3d center() const { return (low + high) / 2; }
    Vec3d size() const { return high - low; }
    void add(const Bounds& other) {
        low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y), std::min(low.z, other.low.z)};
        high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y), std::max(high.z, other.high.z)};
    }
    void add(const Vec3d& point) { add(Bounds{point, point}); }
};

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

constexpr Vec3d direction_of(Axis axis) {
    Vec3d direction{};
    direction[static_cast<int>(axis) % 3] = axis < Axis::minus_x ? 1 : -1;
    return direction;
}

/// The shortest rotation that turns `from` into `to`, with exact entries. From z to y, it takes (x, y, z) to (x, z,
/// -y).
TONDO_API Transform rotation_between(Axis from, Axis to);

}  // namespace tondo
