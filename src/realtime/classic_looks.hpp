#pragma once

// The looks from before physically based shading: ambient, diffuse, specular and emissive terms, and a stepped ramp.

#include "realtime/shader.hpp"

namespace tondo {

/// For `Shading::phong`, `gouraud` and `toon`. `open` is the share of the ambient light that gets there.
Vec3<TwinFloats> classic_radiance(const ShadedPoints& points, const TwinFloats& open, const View& view,
                                  const Lighting& lighting, const LightList& lights);

/// The colours of the ramp that the options ask for, from no light to full light.
std::vector<Vec4f> toon_ramp(const Options& options);

/// The environment as an even light and, if `wants_key`, one directional light where it is brightest.
struct PlainLight {
    Vec3f ambient;
    std::optional<PlacedLight> key;

    PlainLight(const EnvironmentData& environment, bool wants_key);
};

}  // namespace tondo
