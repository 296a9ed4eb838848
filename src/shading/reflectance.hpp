#pragma once

// glTF's metallic-roughness reflectance: a diffuse base under one GGX lobe. The lobe is scaled up by the light that
// scatters more than once (Turquin 2019), and the base gets only what the lobe lets through, so white stays white.

#include "shading/ggx.hpp"
#include "shading/material.hpp"

namespace tondo {

/// A surface as seen from one direction.
template <Lane Float>
struct Reflectance {
    Vec3<Float> normal;
    Vec3<Float> to_eye;
    Float cos_eye;
    Float roughness;
    Vec3<Float> diffuse;          ///< The base's albedo.
    Vec3<Float> specular;         ///< The lobe's albedo,
    Vec3<Float> fresnel_normal;   ///< its Fresnel factor at normal incidence,
    Vec3<Float> fresnel_grazing;  ///< and that at grazing incidence.
};

template <Lane Float>
TONDO_KERNEL Reflectance<Float> reflectance_towards(const Vec3<Float>& to_eye, const MaterialPoint<Float>& material,
                                                    const GgxAlbedoTable& albedos) {
    const Float cos_eye = clamp(abs(dot(material.normal, to_eye)), 1e-4F, 1);
    const LobeAlbedo<Float> lobe = albedos.at(cos_eye, material.roughness);
    const Float lost = 1 / (lobe.normal + lobe.grazing) - 1;

    const Vec3<Float> dielectric_gain = material.specular * lost + Float(1);
    const Vec3<Float> dielectric = dielectric_gain * (1 - material.metallic);
    const Vec3<Float> metal = (material.base_color * lost + Float(1)) * material.metallic;
    const Vec3<Float> fresnel_normal = dielectric * material.specular + metal * material.base_color;
    const Vec3<Float> fresnel_grazing = dielectric + metal;
    const Float coat_albedo = (largest(material.specular) * lobe.normal + lobe.grazing) * largest(dielectric_gain);
    return {.normal = material.normal,
            .to_eye = to_eye,
            .cos_eye = cos_eye,
            .roughness = material.roughness,
            .diffuse = material.base_color * ((1 - material.metallic) * max(Float(0), 1 - coat_albedo)),
            .specular = fresnel_normal * lobe.normal + fresnel_grazing * lobe.grazing,
            .fresnel_normal = fresnel_normal,
            .fresnel_grazing = fresnel_grazing};
}

/// The radiance towards the eye for each unit of irradiance that arrives along `to_light`, measured across it.
template <Lane Float>
TONDO_KERNEL Vec3<Float> reflect(const Reflectance<Float>& surface, const Vec3<Float>& to_light) {
    // A mirror would show a light of no size nowhere.
    constexpr float least_roughness = 0.045F;
    const Float cos_light = saturate(dot(surface.normal, to_light));
    const Vec3<Float> half = unit(surface.to_eye + to_light);
    const Float lobe = ggx_reflectance(surface.cos_eye, cos_light, dot(surface.normal, half),
                                       square(max(surface.roughness, least_roughness)));
    const Vec3<Float> fresnel =
        mix(surface.fresnel_normal, surface.fresnel_grazing, grazing_weight(saturate(dot(to_light, half))));
    return (surface.diffuse * Float(1 / pi) + fresnel * lobe) * cos_light;
}

/// Where the lobe's light mostly comes from: the mirror direction, leaning to the normal as the surface roughens
/// (Lagarde and de Rousiers 2014). Not of unit length.
template <Lane Float>
TONDO_KERNEL Vec3<Float> dominant_direction(const Reflectance<Float>& surface) {
    const Vec3<Float> mirrored = surface.normal * (2 * surface.cos_eye) - surface.to_eye;
    const Float alpha = square(surface.roughness);
    const Float smoothness = saturate(1 - alpha);
    return mix(surface.normal, mirrored, smoothness * (sqrt(smoothness) + alpha));
}

}  // namespace tondo
