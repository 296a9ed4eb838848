#pragma once

#include "math/by_lane.hpp"
#include "trace/lane_tree.hpp"
#include "trace/triangle_test.hpp"

namespace tondo {

/// The rays, set up for boxes and for triangles.
class Probes {
public:
    ByLane<float> far;

    TONDO_KERNEL explicit Probes(const Ray<TwinFloats>& rays) {
        const TwinFloats rounding = box_slack * largest(absolute(rays.origin));
        const Vec3<TwinFloats> speed = absolute(rays.direction);
        Vec3<TwinFloats> inverse;
        for (int axis = 0; axis < 3; ++axis) {
            const TwinFloats slowness = 1 / max(speed[axis], TwinFloats(1e-18F));
            inverse[axis] = copysign(slowness, rays.direction[axis]);
            inverse_[axis].set(inverse[axis]);
            entry_shift_[axis].set(-rays.origin[axis] * inverse[axis] - rounding * slowness);
            exit_shift_[axis].set(-rays.origin[axis] * inverse[axis] + rounding * slowness);
            entry_side_[axis].set(select(inverse[axis] < 0, TwinInts(row_bytes), TwinInts(0)) + 2 * axis * row_bytes);
        }
        near_.set(rays.near);
        far.set(rays.far);

        const LargestAxis main(speed);
        const auto turned = [&]<class T>(const Vec3<T>& values, int axis) __attribute__((always_inline)) {
            return select(main.is_x, values[(axis + 1) % 3], select(main.else_y, values[(axis + 2) % 3], values[axis]));
        };
        for (int axis = 0; axis < 3; ++axis) {
            corner_rows_[axis].set(turned(Vec3<TwinInts>{0, 3 * row_bytes, 6 * row_bytes}, axis));
            origin_[axis].set(turned(rays.origin, axis));
            slant_[axis].set(turned(inverse, 2) * (axis < 2 ? turned(rays.direction, axis) : TwinFloats(1)));
        }
    }

    /// Gives where the ray enters each box.
    TONDO_KERNEL LaneBits meet(const LaneTree::Node& node, std::size_t ray, Floats& entry) const {
        const auto plane = [&](int axis, unsigned side, const std::array<ByLane<float>, 3>& shift) {
            return multiply_add(row_at(&node, as_unsigned(entry_side_[axis][ray]) ^ side), Floats(inverse_[axis][ray]),
                                Floats(shift[axis][ray]));
        };
        const auto in = [&](int axis) { return plane(axis, 0, entry_shift_); };
        const auto out = [&](int axis) { return plane(axis, row_bytes, exit_shift_); };
        entry = max(max(in(0), in(1)), max(in(2), Floats(near_[ray])));
        return bits_of(entry <= min(min(out(0), out(1)), min(out(2), Floats(far[ray]))));
    }

    TONDO_KERNEL Meeting meet(const LaneTree::Leaf& leaf, std::size_t ray) const {
        const auto corner = [&](std::size_t index) {
            const auto along = [&](int axis) {
                return row_at(&leaf, as_unsigned(corner_rows_[axis][ray]) + index * row_bytes) - origin_[axis][ray];
            };
            return Vec3<Floats>{along(0), along(1), along(2)};
        };
        return meet_triangles({corner(0), corner(1), corner(2)}, {{slant_[0][ray], slant_[1][ray]}, slant_[2][ray]},
                              near_[ray], far[ray]);
    }

private:
    static constexpr int row_bytes = sizeof(Floats);

    TONDO_KERNEL static Floats row_at(const void* start, std::size_t bytes) {
        return load(reinterpret_cast<const float*>(static_cast<const char*>(start) + bytes));
    }

    ByLane<float> near_;
    std::array<ByLane<float>, 3> inverse_, entry_shift_, exit_shift_;
    std::array<ByLane<std::int32_t>, 3> entry_side_;  ///< In bytes, in a node.
    // With the axes turned, as a `Slant` has them.
    std::array<ByLane<std::int32_t>, 3> corner_rows_;  ///< In bytes, in a leaf.
    std::array<ByLane<float>, 3> origin_, slant_;
};

}  // namespace tondo
