#pragma once

#include "math/lane_memory.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// Depths as a directional light sees them: larger is nearer, and 0 is nothing.
struct ShadowData {
    /// How many texels at each edge are empty.
    static constexpr int margin = 4;

    const float* depths = nullptr;  ///< By rows.
    int side = 0;
    Affine map_from_position;  ///< To x and y, with texel centres at whole numbers, and depth.
    float texel_size = 0;      ///< In the unit of positions.
};

/// The share of the light that reaches a surface: 3x3 comparisons under a quadratic B-spline.
template <Lane Float>
TONDO_KERNEL Float lit_share(const ShadowData& shadow, const Vec3<Float>& position, const Vec3<Float>& normal) {
    using Int = IntOf<Float>;
    // Lifted by the filter's reach, a plane at any slope is above all of its own texels.
    constexpr float reach = 2.2F;
    const Vec3<Float> place = shadow.map_from_position.point(position + normal * Float(reach * shadow.texel_size));
    const Float depth = max(Float(0), place.z);

    struct Span {
        Int first;
        Vec3<Float> weights;
    };
    const auto span_around = [&](Float center) __attribute__((always_inline)) {
        const Float start = clamp(center - 0.5F, 0, to_float(shadow.side - ShadowData::margin));
        const Int first = to_int(start);
        const Float t = start - to_float(first);
        const Float before = 0.5F * square(1 - t);
        const Float after = 0.5F * square(t);
        return Span{first, {before, 1 - before - after, after}};
    };
    const Span columns = span_around(place.x);
    const Span rows = span_around(place.y);

    const Gather<Int> corner(rows.first * shadow.side + columns.first);
    const auto lit_in_row = [&](int row) __attribute__((always_inline)) {
        const Vec4<Float> blockers = corner.floats(shadow.depths + std::ptrdiff_t{row} * shadow.side);
        const auto lit = [&](Float blocker, Float weight) { return select(blocker <= depth, weight, Float(0)); };
        return lit(blockers.x, columns.weights.x) + lit(blockers.y, columns.weights.y) +
               lit(blockers.z, columns.weights.z);
    };
    return dot(rows.weights, Vec3<Float>{lit_in_row(0), lit_in_row(1), lit_in_row(2)});
}

}  // namespace tondo
