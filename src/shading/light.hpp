#pragma once

// Lights that are no part of the geometry. Points and spots fade as KHR_lights_punctual says.

#include "math/warps.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// In the space, and the unit of length, that is shaded in.
template <class Float>
struct LampValues {
    Vec3<Float> position{};
    Float radius = 0;        ///< Of a point or a spot; for a directional light, 1 less the cosine of its half angle.
    Vec3<Float> backward{};  ///< Against the way that it shines.
    Float inverse_range2 = 0;
    Vec3<Float> intensity{};  ///< The irradiance; for all but a directional light, that at a distance of 1.
    Float cone_scale = 0;     ///< A spot's fade is the square of a linear function of the cosine.
    Float cone_offset = 1;
};

struct LightData : LampValues<float> {
    LightType type = LightType::directional;
    float area = 0;  ///< Of an area light.
};

template <Lane Float>
struct Incidence {
    Vec3<Float> to_light;
    Float distance;
    Float falloff;  ///< Multiplies the intensity.
};

inline constexpr float endless = 1e30F;

/// Of a point or a spot that is `offset` away. `Value` is `Float`, or `float` if all lanes have the same light.
template <Lane Float, class Value>
TONDO_KERNEL Incidence<Float> lamp_incidence(const LampValues<Value>& lamp, const Vec3<Float>& offset) {
    const Float distance2 = dot(offset, offset) + 1e-16F;
    const Float inverse_distance = inverse_sqrt(distance2);
    const Vec3<Float> to_light = offset * inverse_distance;
    const Float window = saturate(1 - square(distance2 * lamp.inverse_range2));
    const Float cosine = dot(to_light, Vec3<Float>{lamp.backward.x, lamp.backward.y, lamp.backward.z});
    const Float cone = saturate(cosine * lamp.cone_scale + lamp.cone_offset);
    return {to_light, distance2 * inverse_distance, square(inverse_distance * cone) * window};
}

/// As if all of the light came from its centre.
template <Lane Float>
TONDO_KERNEL Incidence<Float> incidence_at(const LightData& light, const Vec3<Float>& position) {
    if (light.type == LightType::directional) return {spread<Float>(light.backward), endless, 1};
    Incidence<Float> incidence = lamp_incidence(light, spread<Float>(light.position) - position);
    if (light.type == LightType::area) {
        // Exact on the axis of a disc of the same area.
        incidence.falloff = saturate(dot(incidence.to_light, spread<Float>(light.backward))) /
                            (square(incidence.distance) + light.area / pi);
    }
    return incidence;
}

}  // namespace tondo
