#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "tondo/transform.hpp"

namespace tondo {

inline bool is_finite(double value) { return std::isfinite(value); }

template <class T>
bool is_finite(const Vec2<T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y);
}

template <class T>
bool is_finite(const Vec3<T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

template <class T>
bool is_finite(const Vec4<T>& v) {
    return is_finite(v.xyz()) && std::isfinite(v.w);
}

inline bool is_finite(const Transform& map) {
    return is_finite(map.x) && is_finite(map.y) && is_finite(map.z) && is_finite(map.origin);
}

template <class T>
bool is_finite(const std::vector<T>& values) {
    return std::ranges::all_of(values, [](const T& value) { return is_finite(value); });
}

}  // namespace tondo
