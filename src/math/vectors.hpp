#pragma once

// Vectors and matrices over lanes.

#include "math/twins.hpp"
#include "tondo/transform.hpp"

namespace tondo {

/// The same vector in every lane.
template <Lane Float>
TONDO_KERNEL Vec3<Float> spread(const Vec3f& v) {
    return {v.x, v.y, v.z};
}
template <Lane Float>
TONDO_KERNEL Vec4<Float> spread(const Vec4f& v) {
    return {v.x, v.y, v.z, v.w};
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> splat(Float value) {
    return {value, value, value};
}

/// Applies `function` to each component.
template <class T, class Function>
TONDO_KERNEL auto each(const Vec3<T>& v, const Function& function) -> Vec3<decltype(function(v.x))> {
    return {function(v.x), function(v.y), function(v.z)};
}

template <class Condition, class T>
TONDO_KERNEL Vec3<T> select(Condition mask, const Vec3<T>& yes, const Vec3<T>& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

template <class T>
TONDO_KERNEL T largest(const Vec3<T>& v) {
    return max(max(v.x, v.y), v.z);
}

// Axis by axis.
template <class T>
TONDO_KERNEL Vec3<T> lesser(const Vec3<T>& a, const Vec3<T>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class T>
TONDO_KERNEL Vec3<T> greater(const Vec3<T>& a, const Vec3<T>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
TONDO_KERNEL Vec3<T> absolute(const Vec3<T>& v) {
    return {abs(v.x), abs(v.y), abs(v.z)};
}

/// Which part of a vector is the largest: the first, of those that tie.
template <class T>
struct LargestAxis {
    using Condition = decltype(T() >= T());
    Condition is_x;
    Condition else_y;  ///< Where it is not x, whether it is y.

    TONDO_KERNEL explicit LargestAxis(const Vec3<T>& v) : is_x(v.x >= v.y && v.x >= v.z), else_y(v.y >= v.z) {}
};

template <std::floating_point T>
int largest_axis(const Vec3<T>& v) {
    const LargestAxis<T> axis(v);
    return axis.is_x ? 0 : axis.else_y ? 1 : 2;
}

template <class T>
TONDO_KERNEL T smallest(const Vec3<T>& v) {
    return min(min(v.x, v.y), v.z);
}

/// The unit vector along `v`; zero for zero.
template <Lane Float>
TONDO_KERNEL Vec3<Float> unit(const Vec3<Float>& v) {
    return v * inverse_sqrt(dot(v, v) + 1e-36F);
}

/// A `Transform` in single precision.
struct Affine {
    Vec3f x{1, 0, 0};
    Vec3f y{0, 1, 0};
    Vec3f z{0, 0, 1};
    Vec3f origin{};

    Affine() = default;
    explicit Affine(const Transform& exact)
        : x(convert<float>(exact.x)),
          y(convert<float>(exact.y)),
          z(convert<float>(exact.z)),
          origin(convert<float>(exact.origin)) {}

    /// The map with the absolute value of each entry.
    TONDO_KERNEL Affine magnitudes() const {
        Affine map;
        map.x = absolute(x), map.y = absolute(y), map.z = absolute(z), map.origin = absolute(origin);
        return map;
    }

    template <Lane Float>
    TONDO_KERNEL Vec3<Float> vector(const Vec3<Float>& v) const {
        return spread<Float>(x) * v.x + spread<Float>(y) * v.y + spread<Float>(z) * v.z;
    }

    /// Equal points give equal bits, wherever this is called: that keeps a mesh watertight.
    template <Lane Float>
    TONDO_KERNEL Vec3<Float> point(const Vec3<Float>& p) const {
        const auto row = [&](int axis) {
            return multiply_add(p.x, x[axis], multiply_add(p.y, y[axis], multiply_add(p.z, z[axis], origin[axis])));
        };
        return {row(0), row(1), row(2)};
    }
};

}  // namespace tondo
