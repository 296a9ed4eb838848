#pragma once

// Shares the light out among the layers of a material with features, from the top down, as glTF's extensions stack
// them.

#include "shading/reflectance.hpp"

namespace tondo {

namespace detail {

// Each of these returns the share of the light that goes on to the layers below.

template <Lane Float>
TONDO_KERNEL Float lay_coat(const ExtraValues<Float>& values, const AlbedoTables& albedos,
                            Reflectance<Float>& surface) {
    ExtraLobes<Float>& lobes = surface.extra;
    lobes.coat_normal = values.coat_normal;
    lobes.coat_roughness = values.coat_roughness;
    lobes.coat_cos_eye = cos_towards(surface.to_eye, values.coat_normal);
    const LobeAlbedo<Float> lobe = albedos.ggx(lobes.coat_cos_eye, values.coat_roughness);
    lobes.coat_gain = values.coat * (1 + coat_reflectance * lobe.lost());
    lobes.coat = lobes.coat_gain * (coat_reflectance * lobe.normal + lobe.grazing);
    return max(Float(0), 1 - lobes.coat);
}

template <Lane Float>
TONDO_KERNEL Float lay_sheen(const ExtraValues<Float>& values, Float share, const AlbedoTables& albedos,
                             Reflectance<Float>& surface) {
    ExtraLobes<Float>& lobes = surface.extra;
    const Float albedo = albedos.sheen(surface.cos_eye, values.sheen_roughness);
    lobes.sheen_roughness = values.sheen_roughness;
    lobes.sheen_color = values.sheen_color * (share / max(albedo, 1.F));
    lobes.sheen = lobes.sheen_color * albedo;
    return max(Float(0), share - largest(lobes.sheen));
}

/// Returns the roughness of an isotropic lobe that has about the same albedo.
template <Lane Float>
TONDO_KERNEL Float stretch_gloss(const ExtraValues<Float>& values, Reflectance<Float>& surface) {
    const Vec3<Float> flat = values.grain - surface.normal * dot(values.grain, surface.normal);
    const Float alpha = square(surface.roughness);
    surface.extra.grain = select(dot(flat, flat) > 1e-6F, unit(flat), Basis<Float>::around(surface.normal).x);
    surface.extra.alpha_along = mix(alpha, Float(1), square(values.anisotropy));
    return sqrt(sqrt(mix(square(alpha), square(surface.extra.alpha_along), Float(0.4F))));
}

/// The film's colour is taken at the eye's angle for every facet, so that each light costs no more.
template <Lane Float>
TONDO_SHARED_RARE void lay_film(const ExtraValues<Float>& values, Float cos_eye, Fresnel<Float>& fresnel) {
    const Vec3<Float> film = film_reflectance(cos_eye, values.film_ior, values.film_thickness, fresnel.normal);
    const Float strength = select(values.film_thickness > 0, values.film, Float(0));
    fresnel = {mix(fresnel.normal, film, strength), mix(fresnel.grazing, film, strength)};
}

}  // namespace detail

template <Lane Float>
TONDO_SHARED_RARE void lay_extra_lobes(const MaterialPoint<Float>& material, const Float& eta,
                                       const AlbedoTables& albedos, Reflectance<Float>& surface) {
    using namespace detail;
    const Features features = surface.features;
    const ExtraValues<Float>& values = material.extra;
    ExtraLobes<Float>& lobes = surface.extra;
    lobes.sheen = lobes.translucent = lobes.glass = {0, 0, 0};
    lobes.coat = lobes.subsurface = lobes.glass_share = 0;

    if (features.has(Feature::custom)) {
        lobes.custom_inputs = {{0, 0, 0},          surface.to_eye,    surface.normal, material.base_color,
                               material.roughness, material.metallic, values.uv};
        // Nothing is known of its shape, so it is sampled as a matte and a glossy lobe would be.
        surface.roughness = max(material.roughness, 0.2F);
        surface.diffuse = surface.specular = splat(Float(0.5F));
        surface.fresnel = {surface.specular, surface.specular};
        return;
    }

    Float share = 1;
    if (features.has(Feature::clearcoat)) share = lay_coat(values, albedos, surface);
    if (features.has(Feature::sheen)) share = lay_sheen(values, share, albedos, surface);
    const Float roughness = features.has(Feature::anisotropy) ? stretch_gloss(values, surface) : material.roughness;

    Fresnel<Float> dielectric = dielectric_fresnel(material.specular, material.specular_strength);
    Fresnel<Float> metal{material.base_color, {1, 1, 1}};
    if (features.has(Feature::iridescence)) {
        lay_film(values, surface.cos_eye, dielectric);
        if (any(material.metallic > 0)) lay_film(values, surface.cos_eye, metal);
    }

    Float dielectric_share = share * (1 - material.metallic);
    if (features.has(Feature::solid_glass)) {
        lobes.glass = material.base_color;
        lobes.glass_share = dielectric_share * values.transmission;
        lobes.eta = eta;
        // Between equal media there is no surface to be rough.
        lobes.glass_roughness = select(abs(eta - 1) < 2e-3F, Float(0), material.roughness);
        lobes.glass_gain =
            lobes.glass_share / albedos.glass(surface.cos_eye, min(roughness, lobes.glass_roughness * 1e6F), eta);
        const Float relative = normal_reflectance(eta) / max(normal_reflectance(values.ior), 1e-8F);
        lobes.glass_fresnel = {each(dielectric.normal * relative, saturate<Float>), dielectric.grazing};
        dielectric_share -= lobes.glass_share;
    }
    share = lay_gloss(albedos.ggx(surface.cos_eye, roughness), dielectric, dielectric_share, metal,
                      share * material.metallic, surface);

    if (features.has(Feature::thin_glass)) {
        lobes.glass = material.base_color * (share * values.transmission);
        lobes.glass_roughness = material.roughness * saturate(2 * values.ior - 2);
        lobes.glass_gain = 1 + albedos.ggx(surface.cos_eye, lobes.glass_roughness).lost();
        share *= 1 - values.transmission;
    }
    if (features.has(Feature::translucency)) {
        lobes.translucent = values.translucency_color * (share * values.translucency);
        share *= 1 - values.translucency;
    }
    if (features.has(Feature::subsurface)) {
        lobes.subsurface = share * values.subsurface;
        share -= lobes.subsurface;
    }
    surface.diffuse = material.base_color * share;
}

}  // namespace tondo
