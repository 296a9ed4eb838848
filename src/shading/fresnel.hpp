#pragma once

#include "math/color.hpp"
#include "shading/ggx.hpp"

namespace tondo {

/// What an interface between clear media reflects at normal incidence. `eta` is the ratio of their indices.
template <Lane Float>
TONDO_KERNEL Float normal_reflectance(Float eta) {
    return square((eta - 1) / (eta + 1));
}

/// The cosine beyond the interface, by Snell's law; 0 where all light is reflected. `eta` is the far index over the
/// near.
template <Lane Float>
TONDO_KERNEL Float refracted_cosine(Float cosine, Float eta) {
    return sqrt(max(Float(0), 1 - (1 - square(cosine)) / square(eta)));
}

/// Fresnel's equations for unpolarised light.
template <Lane Float>
TONDO_KERNEL Float dielectric_reflectance(Float cosine, Float eta) {
    const Float beyond = refracted_cosine(cosine, eta);
    const auto amplitude = [](Float a, Float b) { return (a - b) / (a + b); };
    const Float reflected = 0.5F * (square(amplitude(cosine, eta * beyond)) + square(amplitude(eta * cosine, beyond)));
    return select(beyond > 0, reflected, Float(1));
}

/// The direction on the far side of `normal` from which light is bent into `to_eye`.
template <Lane Float>
TONDO_KERNEL Vec3<Float> refracted(const Vec3<Float>& to_eye, const Vec3<Float>& normal, Float eta) {
    const Float cosine = dot(to_eye, normal);
    return unit((normal * cosine - to_eye) / eta - normal * refracted_cosine(cosine, eta));
}

/// The reflectance of a film of index `eta` and `thickness` in nanometres, on a base that would reflect `base` at
/// normal incidence. Airy's sum is integrated over the spectrum in Fourier space (Belcour and Barla 2017).
template <Lane Float>
TONDO_SHARED_RARE Vec3<Float> film_reflectance(Float cosine, Float eta, Float thickness, const Vec3<Float>& base) {
    const Float cos_inside = refracted_cosine(cosine, eta);
    const auto schlick = [](Float ratio, Float at) {
        return mix(normal_reflectance(ratio), Float(1), grazing_weight(at));
    };
    const Float top = schlick(eta, cosine);

    // The eye's response to fringes of a path difference, from Gaussians that fit the colour-matching functions.
    const auto response = [](Float difference) {
        const auto fringe = [&](float height, float wavenumber, float spread) {
            return height * on_circle(difference * wavenumber).x * exponential(-spread * square(difference));
        };
        return rgb_from_xyz<Float>({fringe(0.8466F, 1.6810e-3F, 1.7085e-7F) + fringe(0.1539F, 2.2399e-3F, 1.7876e-7F),
                                    fringe(1.0002F, 1.7953e-3F, 3.6733e-7F), fringe(1.0011F, 2.2084e-3F, 2.6103e-7F)});
    };
    const Float difference = 2 * eta * thickness * cos_inside;
    const Vec3<Float> first = response(difference);
    const Vec3<Float> second = response(2 * difference);

    const auto channel = [&](int index) {
        const Float root = sqrt(clamp(base[index], 0, 0.9999F));
        const Float base_eta = (1 + root) / (1 - root);
        const Float bottom = schlick(base_eta / eta, cos_inside);
        const Float round_trip = min(top * bottom, 0.9999F);
        const Float through = square(1 - top) * bottom / (1 - round_trip);
        // Reflection off a denser medium shifts the phase by half a turn.
        const Float echo = copysign(sqrt(round_trip), eta - base_eta);
        return saturate(top + through + 2 * (through - (1 - top)) * echo * (first[index] + echo * second[index]));
    };
    return {channel(0), channel(1), channel(2)};
}

}  // namespace tondo
