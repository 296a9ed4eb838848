#pragma once

// A material's lobes as seen from one direction. Each glossy lobe is scaled up by the light that scatters more than
// once (Turquin 2019), and each layer gets only what those above it let through, so white stays white.

#include "shading/albedo_tables.hpp"
#include "shading/fresnel.hpp"
#include "shading/material_data.hpp"

namespace tondo {

/// A Fresnel factor, by its values at normal and at grazing incidence.
template <Lane Float>
struct Fresnel {
    Vec3<Float> normal, grazing;

    TONDO_KERNEL Vec3<Float> at(Float cosine) const { return mix(normal, grazing, grazing_weight(cosine)); }
    TONDO_KERNEL Vec3<Float> albedo(const LobeAlbedo<Float>& lobe) const {
        return normal * lobe.normal + grazing * lobe.grazing;
    }
};

/// The lobes that `Features` add. Colours are albedos, and hold what the layers above take away.
template <Lane Float>
struct ExtraLobes {
    Vec3<Float> grain;  ///< A unit tangent,
    Float alpha_along;  ///< and the alpha along it.

    Vec3<Float> sheen;
    Vec3<Float> sheen_color;  ///< The factor on `sheen_reflectance`.
    Float sheen_roughness;

    Float coat;
    Float coat_gain;  ///< The factor on its Fresnel term.
    Float coat_roughness;
    Float coat_cos_eye;
    Vec3<Float> coat_normal;

    Vec3<Float> translucent;
    Float subsurface;  ///< The share of the light that goes in to scatter.

    /// Thin glass has a mirror image of the glossy lobe behind it. Solid glass reflects and refracts in one lobe.
    Vec3<Float> glass;  ///< For solid glass: the tint of what is refracted.
    Float glass_share;  ///< Of solid glass.
    Float glass_gain;
    Float glass_roughness;
    Float eta;
    Fresnel<Float> glass_fresnel;

    ReflectanceInputs<Float> custom_inputs;  ///< But for the direction of the light.
};

template <Lane Float>
struct Reflectance {
    Vec3<Float> normal;
    Vec3<Float> to_eye;
    Float cos_eye;
    Float roughness;
    Vec3<Float> diffuse;     ///< The base's albedo.
    Vec3<Float> specular;    ///< The glossy lobe's albedo,
    Fresnel<Float> fresnel;  ///< and its factor.
    Features features;
    const CustomReflectance* custom;  ///< Whoever asks for `Feature::custom` sets it.
    ExtraLobes<Float> extra;
};

inline constexpr float coat_reflectance = 0.04F;

namespace detail {

template <Lane Float>
TONDO_KERNEL Float cos_towards(const Vec3<Float>& to_eye, const Vec3<Float>& normal) {
    return clamp(abs(dot(normal, to_eye)), 1e-4F, 1);
}

template <Lane Float>
TONDO_KERNEL Fresnel<Float> dielectric_fresnel(const Vec3<Float>& specular, Float strength) {
    return {each(specular, [&](Float value) { return min(value, 1.F) * strength; }), splat(strength)};
}

/// Mixes a dielectric's and a metal's glossy lobes into one, and returns the share that the dielectric lets in.
template <Lane Float>
TONDO_KERNEL Float lay_gloss(const LobeAlbedo<Float>& lobe, const Fresnel<Float>& dielectric, Float dielectric_share,
                             const Fresnel<Float>& metal, Float metal_share, Reflectance<Float>& surface) {
    const Float lost = lobe.lost();
    const Vec3<Float> dielectric_gain = dielectric.normal * lost + Float(1);
    const Vec3<Float> of_dielectric = dielectric_gain * dielectric_share;
    const Vec3<Float> of_metal = (metal.normal * lost + Float(1)) * metal_share;
    surface.fresnel = {of_dielectric * dielectric.normal + of_metal * metal.normal,
                       of_dielectric * dielectric.grazing + of_metal * metal.grazing};
    surface.specular = surface.fresnel.albedo(lobe);
    return dielectric_share * max(Float(0), 1 - largest(dielectric.albedo(lobe) * dielectric_gain));
}

}  // namespace detail

/// Fills the lobes of a material that has features. It is defined in layering.hpp.
template <Lane Float>
TONDO_SHARED_RARE void lay_extra_lobes(const MaterialPoint<Float>& material, const Float& eta,
                                       const AlbedoTables& albedos, Reflectance<Float>& surface);

/// `eta` is read only for solid glass. It is the index of refraction beyond the surface over that on the eye's side.
template <Lane Float>
TONDO_KERNEL void find_reflectance(const MaterialPoint<Float>& material, Features features, const Vec3<Float>& to_eye,
                                   const Float& eta, const AlbedoTables& albedos, Reflectance<Float>& surface) {
    surface.normal = material.normal;
    surface.to_eye = to_eye;
    surface.cos_eye = detail::cos_towards(to_eye, material.normal);
    surface.roughness = material.roughness;
    surface.features = features;
    if (features) return lay_extra_lobes(material, eta, albedos, surface);
    surface.diffuse =
        material.base_color *
        detail::lay_gloss(albedos.ggx(surface.cos_eye, material.roughness),
                          detail::dielectric_fresnel(material.specular, material.specular_strength),
                          1 - material.metallic, {material.base_color, {1, 1, 1}}, material.metallic, surface);
}

/// Where a lobe's light mostly comes from: the mirror direction, leaning to the normal as the surface roughens
/// (Lagarde and de Rousiers 2014). Not of unit length.
template <Lane Float>
TONDO_KERNEL Vec3<Float> dominant_direction(const Vec3<Float>& normal, const Vec3<Float>& to_eye, Float cos_eye,
                                            Float roughness) {
    const Float alpha = square(roughness);
    const Float smoothness = saturate(1 - alpha);
    return mix(normal, normal * (2 * cos_eye) - to_eye, smoothness * (sqrt(smoothness) + alpha));
}

}  // namespace tondo
