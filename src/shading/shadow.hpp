#pragma once

#include "math/lane_memory.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// Depths as a light sees them: larger is nearer, and 0 is nothing.
struct ShadowData {
    /// How many texels at each edge lie outside what a map covers.
    static constexpr int margin = 4;

    const float* depths = nullptr;  ///< By rows, one face below the other.
    int side = 0;
    /// For a directional light: to x and y, with texel centres at whole numbers, and depth. For another: to the frame
    /// in which its faces are those of a cube around the origin.
    Affine map_from_position;
    float texel_size = 0;  ///< In the unit of positions; for a light with faces, at a distance of 1.

    int face_count = 0;    ///< They look along +Z, -Z, +X, -X, +Y and -Y.
    float unit_depth = 0;  ///< The depth of what is 1 along a face's axis. It falls as the inverse of that.

    /// From the middle of a face to its edge, in texels.
    float half_face() const { return to_float(side / 2 - margin); }
};

namespace detail {

/// 3x3 comparisons under a quadratic B-spline.
template <Lane Float>
TONDO_KERNEL Float filter_shadow(const ShadowData& shadow, IntOf<Float> face, const Vec3<Float>& place) {
    using Int = IntOf<Float>;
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

    const Gather<Int> corner((face * shadow.side + rows.first) * shadow.side + columns.first);
    const auto lit_in_row = [&](int row) __attribute__((always_inline)) {
        const Vec4<Float> blockers = corner.floats(shadow.depths + std::ptrdiff_t{row} * shadow.side);
        const auto lit = [&](Float blocker, Float weight) { return select(blocker <= place.z, weight, Float(0)); };
        return lit(blockers.x, columns.weights.x) + lit(blockers.y, columns.weights.y) +
               lit(blockers.z, columns.weights.z);
    };
    return dot(rows.weights, Vec3<Float>{lit_in_row(0), lit_in_row(1), lit_in_row(2)});
}

}  // namespace detail

/// The share of the light that reaches a surface, which is `distance` from it.
template <Lane Float>
TONDO_KERNEL Float lit_share(const ShadowData& shadow, const Vec3<Float>& position, const Vec3<Float>& normal,
                             Float distance) {
    using Int = IntOf<Float>;
    // Lifted by the filter's reach, a plane at any slope is above all of its own texels.
    constexpr float reach = 2.2F;
    const Float lift = reach * shadow.texel_size * (shadow.face_count == 0 ? Float(1) : distance);
    Vec3<Float> place = shadow.map_from_position.point(position + normal * lift);
    Int face = 0;
    if (shadow.face_count == 6) {
        const Vec3<Float> size = absolute(place);
        const MaskOf<Float> is_x = size.x > max(size.y, size.z);
        const MaskOf<Float> is_y = !is_x && size.y > size.z;
        place = select(is_x, Vec3<Float>{place.y, place.z, place.x},
                       select(is_y, Vec3<Float>{place.z, place.x, place.y}, place));
        face = select(is_x, Int(2), select(is_y, Int(4), Int(0))) + select(place.z < 0, Int(1), Int(0));
    }
    if (shadow.face_count > 0) {
        const Float inverse = 1 / abs(place.z);
        const float middle = to_float(shadow.side / 2);
        place = {place.x * inverse * shadow.half_face() + middle, place.y * inverse * shadow.half_face() + middle,
                 inverse * shadow.unit_depth};
    }
    return detail::filter_shadow<Float>(shadow, face, {place.x, place.y, max(Float(0), place.z)});
}

}  // namespace tondo
