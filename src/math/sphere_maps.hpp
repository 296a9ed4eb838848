#pragma once

// Maps between directions and the unit square. +Y is up.

#include "math/angles.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// u = 1/2 + atan2(z, x) / 2 pi, and v runs from the top.
template <Lane Float>
TONDO_KERNEL Vec2<Float> equirectangular_from_direction(const Vec3<Float>& direction) {
    const Float across = sqrt(square(direction.x) + square(direction.z));
    return {saturate(atan2(direction.z, direction.x) * (0.5F / pi) + 0.5F), saturate(atan2(across, direction.y) / pi)};
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> direction_from_equirectangular(const Vec2<Float>& uv) {
    const Float azimuth = (uv.x - 0.5F) * 2 * pi;
    const Float polar = uv.y * pi;
    return {cos(azimuth) * sin(polar), cos(polar), sin(azimuth) * sin(polar)};
}

/// The octahedral map (Engelhardt and Dachsbacher 2008), of a direction of any length.
template <Lane Float>
TONDO_KERNEL Vec2<Float> octahedral_from_direction(const Vec3<Float>& direction) {
    const Float depth = max(Float(0), -direction.y);
    const Vec2<Float> flat{direction.x + copysign(depth, direction.x), direction.z + copysign(depth, direction.z)};
    const Float scale = 0.5F / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return {saturate(flat.x * scale + 0.5F), saturate(flat.y * scale + 0.5F)};
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> direction_from_octahedral(const Vec2<Float>& uv) {
    const Float x = uv.x * 2 - 1;
    const Float z = uv.y * 2 - 1;
    const Float y = 1 - abs(x) - abs(z);
    const Float depth = max(Float(0), -y);
    return unit(Vec3<Float>{x - copysign(depth, x), y, z - copysign(depth, z)});
}

}  // namespace tondo
