#pragma once

// The Trowbridge-Reitz distribution of microfacets (Walter et al. 2007), with height-correlated Smith masking (Heitz
// 2014). `alpha` is roughness squared. Every direction points away from the surface, and the eye is above it.

#include "math/warps.hpp"

namespace tondo {

/// Below this alpha a surface is a mirror, whose lobe has no width.
inline constexpr float smooth_alpha = 0.002F;

/// Schlick's share of the way from a surface's reflectance at normal incidence to that at grazing incidence.
template <Lane Float>
TONDO_KERNEL Float grazing_weight(Float cosine) {
    return square(square(1 - cosine)) * (1 - cosine);
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> mirrored(const Vec3<Float>& direction, const Vec3<Float>& normal) {
    return normal * (2 * dot(direction, normal)) - direction;
}

/// A lobe with a Fresnel factor of 1, for one pair of directions.
template <Lane Float>
struct LobeValue {
    Float value;     ///< Times the light's cosine.
    Float density;   ///< With which its sampler finds the light's direction.
    Float cos_half;  ///< Between the eye and the facet.
};

template <Lane Float>
struct Microfacets {
    Vec3<Float> normal;
    Float alpha;  ///< At least `smooth_alpha`.
    MaskOf<Float> is_smooth;
    /// If so, alpha is larger along the tangent.
    bool is_stretched = false;
    Vec3<Float> tangent;
    Float alpha_along;

    TONDO_KERNEL static Microfacets isotropic(const Vec3<Float>& normal, Float roughness) {
        const Float alpha = max(square(roughness), smooth_alpha);
        return {normal, alpha, square(roughness) < smooth_alpha, false, normal, alpha};
    }

    TONDO_KERNEL Float facet_density(const Vec3<Float>& facet) const {
        const Float height = dot(normal, facet);
        Vec3<Float> across = facet - normal * height;
        if (!is_stretched) return square(alpha) / (pi * square(dot(across, across) + square(alpha * height)));
        const Float along = dot(tangent, facet);
        const Float ratio = alpha / alpha_along;
        across = across - tangent * along;
        return square(alpha) * ratio /
               (pi * square(dot(across, across) + square(along * ratio) + square(alpha * height)));
    }

    /// The cosine times 1 + 2 Lambda.
    TONDO_KERNEL Float masking(const Vec3<Float>& direction, Float cosine) const {
        const Float length2 = mix(square(alpha), Float(1), square(cosine));
        if (!is_stretched) return sqrt(length2);
        return sqrt(length2 + (square(alpha_along) - square(alpha)) * square(dot(tangent, direction)));
    }

    /// How much of the cap of visible facets cannot be ruled out as reflecting below the surface (Eto and Tokuyoshi
    /// 2023).
    TONDO_KERNEL Float reflection_bound(Float cos_eye) const {
        const Float reach2 = square(1 + sqrt(saturate(1 - square(cos_eye))));
        return (1 - square(alpha)) * reach2 / (reach2 + square(alpha * cos_eye));
    }

    /// A facet that the eye sees, drawn from a spherical cap (Dupuy and Benyoub 2023). `bound` is 1 for all of them.
    TONDO_KERNEL Vec3<Float> sample_facet(const Vec3<Float>& to_eye, const Vec2<Float>& u, Float bound) const {
        const Basis<Float> basis =
            is_stretched ? Basis<Float>{tangent, cross(normal, tangent), normal} : Basis<Float>::around(normal);
        const auto stretch = [&](const Vec3<Float>& v) {
            return unit(Vec3<Float>{v.x * alpha_along, v.y * alpha, v.z});
        };
        const Vec3<Float> eye = stretch(basis.to_local(to_eye));
        return select(is_smooth, normal, basis.to_outer(stretch(on_cap(u, 1 + bound * eye.z) + eye)));
    }

    TONDO_KERNEL Vec3<Float> sample_reflection(const Vec3<Float>& to_eye, Float cos_eye, const Vec2<Float>& u) const {
        return mirrored(to_eye, sample_facet(to_eye, u, reflection_bound(cos_eye)));
    }

    /// Zero for a light below the surface.
    TONDO_KERNEL LobeValue<Float> reflection(const Vec3<Float>& to_eye, Float cos_eye, const Vec3<Float>& to_light,
                                             Float bound) const {
        const Float cos_light = saturate(dot(normal, to_light));
        const Vec3<Float> facet = unit(to_eye + to_light);
        const Float density = select(cos_light > 0, 0.5F * facet_density(facet), Float(0));
        const Float eye_masking = masking(to_eye, cos_eye);
        return {density * cos_light / (cos_light * eye_masking + cos_eye * masking(to_light, cos_light)),
                density / (bound * cos_eye + eye_masking), saturate(dot(to_eye, facet))};
    }

    /// `eta` is the index of refraction below the surface over that above. The value counts power, not radiance.
    TONDO_KERNEL LobeValue<Float> refraction(const Vec3<Float>& to_eye, Float cos_eye, const Vec3<Float>& to_light,
                                             Float eta) const {
        const Float cos_light = saturate(-dot(normal, to_light));
        const Vec3<Float> sum = to_eye + to_light * eta;
        const Vec3<Float> facet = unit(sum) * copysign(Float(1), dot(sum, normal));
        const Float eye_half = dot(to_eye, facet);
        const Float light_half = -dot(to_light, facet);
        const Float density =
            select(cos_light > 0 && eye_half > 0 && light_half > 0,
                   2 * facet_density(facet) * eye_half * light_half * square(eta) / (dot(sum, sum) + 1e-12F), Float(0));
        const Float eye_masking = masking(to_eye, cos_eye);
        return {density * cos_light / (cos_light * eye_masking + cos_eye * masking(to_light, cos_light)),
                density / (cos_eye + eye_masking), saturate(eye_half)};
    }
};

}  // namespace tondo
