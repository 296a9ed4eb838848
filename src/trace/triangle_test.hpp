#pragma once

// Rays against triangles, a pair in each lane. It is watertight as in Woop, Benthin and Wald 2013: the two triangles at
// an edge compare the same two products.

#include "math/lane_memory.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// A ray's direction, with the axes turned so that it runs mostly along z.
struct Slant {
    Vec2<Floats> slope;
    Floats slowness;  ///< The distance for a step of 1 along z.

    /// Where a point lies as seen along the ray.
    TONDO_KERNEL Vec2<Floats> seen(const Vec3<Floats>& point) const {
        return {multiply_add(-slope.x, point.z, point.x), multiply_add(-slope.y, point.z, point.y)};
    }
};

/// Twice that of the triangle with the origin. Swapping the two changes only its sign.
TONDO_KERNEL Floats signed_area(const Vec2<Floats>& from, const Vec2<Floats>& to) {
    return unfused(from.x * to.y) - unfused(from.y * to.x);
}

struct Meeting {
    Mask is_hit;
    Floats distance;
    Vec3<Floats> weights;  ///< Of the corners, in proportion.
    Floats facing;         ///< Above zero for the back, if the triangle is not mirrored.

    /// Of the second and third corners.
    TONDO_KERNEL Vec2<Floats> shares() const {
        return Vec2<Floats>{weights.y, weights.z} * (1 / (weights.x + weights.y + weights.z));
    }

    /// `lanes`, less those that are `doubtful` and for which `stops(lane, shares, distance)` does not hold.
    template <class Stops>
    TONDO_KERNEL LaneBits keep(LaneBits lanes, LaneBits doubtful, const Stops& stops) const {
        const LaneArray<float> second = shares().x;
        const LaneArray<float> third = shares().y;
        const LaneArray<float> distances = distance;
        for_each_lane(lanes & doubtful, [&](int lane) {
            if (!stops(lane, Vec2f{second[lane], third[lane]}, distances[lane])) lanes &= ~(LaneBits{1} << lane);
        });
        return lanes;
    }
};

/// `corners` are measured from the ray's origin, along the turned axes.
TONDO_KERNEL Meeting meet_triangles(const std::array<Vec3<Floats>, 3>& corners, const Slant& ray, Floats near,
                                    Floats far) {
    const auto& [a, b, c] = corners;
    const Vec3<Floats> weights{signed_area(ray.seen(b), ray.seen(c)), signed_area(ray.seen(c), ray.seen(a)),
                               signed_area(ray.seen(a), ray.seen(b))};
    const Mask is_inside = (min(min(weights.x, weights.y), weights.z) >= 0) ^ (largest(weights) <= 0);
    // From the plane and not from the weights, so that it is exact for a large floor. Each rounding is spelt out, so
    // that every search finds the same bits.
    const Vec3<Floats> u = b - a;
    const Vec3<Floats> v = c - a;
    const Vec3<Floats> normal{multiply_add(u.y, v.z, -(u.z * v.y)), multiply_add(u.z, v.x, -(u.x * v.z)),
                              multiply_add(u.x, v.y, -(u.y * v.x))};
    const Floats approach = multiply_add(normal.x, ray.slope.x, multiply_add(normal.y, ray.slope.y, normal.z));
    const Floats height = multiply_add(normal.x, a.x, multiply_add(normal.y, a.y, normal.z * a.z));
    const Floats distance = height * ray.slowness / approach;
    return {is_inside && distance > near && distance <= far, distance, weights, approach * ray.slowness};
}

}  // namespace tondo
