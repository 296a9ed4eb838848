#pragma once

// Lights of no size, as KHR_lights_punctual defines them.

#include "math/vectors.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// In the space, and the unit of length, that is shaded in.
struct LightData {
    LightType type = LightType::directional;
    Vec3f position{};
    Vec3f backward{};   ///< Against the way that it shines.
    Vec3f intensity{};  ///< The irradiance; for a point or spot, that at a distance of 1.
    float inverse_range2 = 0;
    float cone_scale = 0;  ///< A spot's fade is the square of a linear function of the cosine.
    float cone_offset = 1;
};

template <Lane Float>
struct Incidence {
    Vec3<Float> to_light;
    Float falloff;  ///< Multiplies the intensity.
};

template <Lane Float>
TONDO_KERNEL Incidence<Float> incidence_at(const LightData& light, const Vec3<Float>& position) {
    if (light.type == LightType::directional) return {spread<Float>(light.backward), 1};
    const Vec3<Float> offset = spread<Float>(light.position) - position;
    const Float distance2 = dot(offset, offset) + 1e-16F;
    const Float inverse_distance = inverse_sqrt(distance2);
    const Vec3<Float> to_light = offset * inverse_distance;
    const Float window = saturate(1 - square(distance2 * light.inverse_range2));
    const Float cone = saturate(dot(to_light, spread<Float>(light.backward)) * light.cone_scale + light.cone_offset);
    return {to_light, square(inverse_distance * cone) * window};
}

}  // namespace tondo
