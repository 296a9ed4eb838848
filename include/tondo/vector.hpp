#pragma once

// Small vectors over any arithmetic type. The renderer's kernels use them over vector lanes too.

#include <cmath>
#include <type_traits>

// The sanitizers take minutes over a function that has everything inlined.
#ifdef __SANITIZE_ADDRESS__
#define TONDO_ALWAYS_INLINE
#else
#define TONDO_ALWAYS_INLINE [[gnu::always_inline]]
#endif
#define TONDO_INLINE TONDO_ALWAYS_INLINE constexpr

namespace tondo {

template <class T>
struct Vec2 {
    T x, y;
    bool operator==(const Vec2&) const = default;
};

template <class T>
struct Vec3 {
    T x, y, z;
    bool operator==(const Vec3&) const = default;
    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

template <class T>
struct Vec4 {
    T x, y, z, w;
    bool operator==(const Vec4&) const = default;
    TONDO_INLINE Vec3<T> xyz() const { return {x, y, z}; }
};

using Vec2f = Vec2<float>;
using Vec3f = Vec3<float>;
using Vec4f = Vec4<float>;
using Vec2d = Vec2<double>;
using Vec3d = Vec3<double>;
using Vec4d = Vec4<double>;

/// Converts each component: `convert<float>(point)`.
template <class To, class From>
TONDO_INLINE Vec2<To> convert(const Vec2<From>& v) {
    return {static_cast<To>(v.x), static_cast<To>(v.y)};
}
template <class To, class From>
TONDO_INLINE Vec3<To> convert(const Vec3<From>& v) {
    return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}
template <class To, class From>
TONDO_INLINE Vec4<To> convert(const Vec4<From>& v) {
    return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z), static_cast<To>(v.w)};
}

// Arithmetic is by component, with a vector or a scalar on the right.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TONDO_VECTOR_OPERATOR(op)                                                          \
    template <class T>                                                                     \
    TONDO_INLINE Vec2<T> operator op(const Vec2<T>& a, const Vec2<T>& b) {                 \
        return {a.x op b.x, a.y op b.y};                                                   \
    }                                                                                      \
    template <class T>                                                                     \
    TONDO_INLINE Vec3<T> operator op(const Vec3<T>& a, const Vec3<T>& b) {                 \
        return {a.x op b.x, a.y op b.y, a.z op b.z};                                       \
    }                                                                                      \
    template <class T>                                                                     \
    TONDO_INLINE Vec4<T> operator op(const Vec4<T>& a, const Vec4<T>& b) {                 \
        return {a.x op b.x, a.y op b.y, a.z op b.z, a.w op b.w};                           \
    }                                                                                      \
    template <class T>                                                                     \
    TONDO_INLINE Vec2<T> operator op(const Vec2<T>& a, const std::type_identity_t<T>& b) { \
        return {a.x op b, a.y op b};                                                       \
    }                                                                                      \
    template <class T>                                                                     \
    TONDO_INLINE Vec3<T> operator op(const Vec3<T>& a, const std::type_identity_t<T>& b) { \
        return {a.x op b, a.y op b, a.z op b};                                             \
    }                                                                                      \
    template <class T>                                                                     \
    TONDO_INLINE Vec4<T> operator op(const Vec4<T>& a, const std::type_identity_t<T>& b) { \
        return {a.x op b, a.y op b, a.z op b, a.w op b};                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
TONDO_VECTOR_OPERATOR(+)
TONDO_VECTOR_OPERATOR(-)
TONDO_VECTOR_OPERATOR(*)
TONDO_VECTOR_OPERATOR(/)
#undef TONDO_VECTOR_OPERATOR

template <class T>
TONDO_INLINE Vec3<T> operator-(const Vec3<T>& v) {
    return {-v.x, -v.y, -v.z};
}

template <class T>
TONDO_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
TONDO_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <std::floating_point T>
T length(const Vec3<T>& v) {
    return std::sqrt(dot(v, v));
}

/// The unit vector along `v`; zero for zero.
template <std::floating_point T>
Vec3<T> normalize(const Vec3<T>& v) {
    const T size = length(v);
    return size > 0 ? v / size : Vec3<T>{};
}

}  // namespace tondo
