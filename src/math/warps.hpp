#pragma once

// Maps from the unit square that turn evenly spread points into points of another distribution.

#include "math/angles.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// The largest float below 1.
inline constexpr float almost_one = 0x1.fffffep-1F;

/// Three orthogonal unit vectors.
template <Lane Float>
struct Basis {
    Vec3<Float> x, y, z;

    /// Duff et al. 2017.
    TONDO_KERNEL static Basis around(const Vec3<Float>& z) {
        const Float sign = copysign(Float(1), z.z);
        const Float a = -1 / (sign + z.z);
        const Float b = z.x * z.y * a;
        return {{1 + sign * square(z.x) * a, sign * b, -sign * z.x}, {b, sign + square(z.y) * a, -z.y}, z};
    }

    TONDO_KERNEL Vec3<Float> to_local(const Vec3<Float>& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
    TONDO_KERNEL Vec3<Float> to_outer(const Vec3<Float>& v) const { return x * v.x + y * v.y + z * v.z; }
};

/// The cosine and sine of so many turns, from Taylor's series at half the angle.
template <Lane Float>
TONDO_KERNEL Vec2<Float> on_circle(Float turns) {
    const Float half = (turns - floor(turns + 0.5F)) * pi;
    const Float h = square(half);
    const Float sine =
        half * (1 + h * (-1.F / 6 + h * (1.F / 120 + h * (-1.F / 5040 + h * (1.F / 362880 - h * (1.F / 39916800))))));
    const Float cosine =
        1 + h * (-0.5F + h * (1.F / 24 + h * (-1.F / 720 + h * (1.F / 40320 - h * (0.98F / 3628800)))));
    return {1 - 2 * square(sine), 2 * sine * cosine};
}

template <Lane Float>
TONDO_KERNEL Vec2<Float> in_disc(const Vec2<Float>& u) {
    return on_circle(u.x) * sqrt(u.y);
}

/// Around +Z, with a density of z / pi.
template <Lane Float>
TONDO_KERNEL Vec3<Float> by_cosine(const Vec2<Float>& u) {
    const Vec2<Float> flat = in_disc(u);
    return {flat.x, flat.y, sqrt(1 - u.y)};
}

/// Evenly over the top of the unit sphere, down to `depth` below +Z. A depth of 2 is the whole sphere.
template <Lane Float>
TONDO_KERNEL Vec3<Float> on_cap(const Vec2<Float>& u, Like<Float> depth) {
    const Float drop = u.y * depth;
    const Vec2<Float> flat = on_circle(u.x) * sqrt(max(Float(0), drop * (2 - drop)));
    return {flat.x, flat.y, 1 - drop};
}

/// The weights of a triangle's second and third corners (Heitz 2019).
template <Lane Float>
TONDO_KERNEL Vec2<Float> in_triangle(const Vec2<Float>& u) {
    const Float shift = 0.5F * min(u.x, u.y);
    return {u.x - shift, u.y - shift};
}

/// A normal distribution with a deviation of 1, cut off at a radius of 3.
template <Lane Float>
TONDO_KERNEL Vec2<Float> by_gaussian(const Vec2<Float>& u) {
    constexpr float share_inside = 0.98889F;
    return on_circle(u.x) * sqrt(-2 * logarithm(1 - u.y * share_inside));
}

/// Whether `u` falls within `chance`. It is then stretched to fill [0, 1) again, so that it can be used once more.
template <Lane Float>
TONDO_KERNEL MaskOf<Float> decide(Float& u, Float chance) {
    const MaskOf<Float> is_within = u < chance;
    u = min(Float(almost_one), select(is_within, u, u - chance) / select(is_within, chance, 1 - chance));
    return is_within;
}

}  // namespace tondo
