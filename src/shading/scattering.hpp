#pragma once

// How a surface scatters light from one direction towards the eye, and how to choose that direction.

#include "shading/reflectance.hpp"

namespace tondo {

/// The chance that `sample_scattering` takes each lobe. They sum to 1, or to 0 for a black surface.
template <Lane Float>
struct LobeOdds {
    Float diffuse = 0;  ///< With sheen.
    Float gloss = 0;
    Float coat = 0;
    Float glass = 0;
    Float translucent = 0;
    Float subsurface = 0;
};

/// The radiance towards the eye for each unit of irradiance from a direction, measured across that direction.
template <Lane Float>
struct Scattering {
    Vec3<Float> diffuse, specular;
    Float density;  ///< With which `sample_scattering` finds the direction.

    TONDO_KERNEL Vec3<Float> total() const { return diffuse + specular; }
};

template <Lane Float>
struct ScatteringSample {
    Vec3<Float> direction;
    /// Divided by the density. A smooth lobe has a density of 0, since no light's sample can find its direction.
    Scattering<Float> weight;
    MaskOf<Float> crosses;      ///< It leaves on the far side.
    MaskOf<Float> is_straight;  ///< It goes on through smooth, thin glass as it came.
    MaskOf<Float> dives;        ///< It goes in, to scatter below the surface.
};

namespace detail {

/// `highlights` are the lanes where a smooth lobe is to show the light as if it were barely rough.
template <Lane Float>
TONDO_KERNEL Scattering<Float> scatter_base(const Reflectance<Float>& surface, const Microfacets<Float>& facets,
                                            const LobeOdds<Float>& odds, const Vec3<Float>& to_light,
                                            MaskOf<Float> highlights) {
    const Float lambert = saturate(dot(surface.normal, to_light)) * (1 / pi);
    const LobeValue<Float> gloss =
        facets.reflection(surface.to_eye, surface.cos_eye, to_light, facets.reflection_bound(surface.cos_eye));
    return {surface.diffuse * lambert,
            surface.fresnel.at(gloss.cos_half) * select(facets.is_smooth && !highlights, Float(0), gloss.value),
            odds.diffuse * lambert + select(facets.is_smooth, Float(0), odds.gloss * gloss.density)};
}

/// Turns what the rough lobes scatter into a sample's weight, or takes `smooth_weight` in lanes that are smooth.
template <Lane Float>
TONDO_KERNEL Scattering<Float> weigh(const Scattering<Float>& rough, MaskOf<Float> is_valid, MaskOf<Float> is_smooth,
                                     const Vec3<Float>& smooth_weight) {
    const Float density = select(is_smooth, Float(0), rough.density);
    const Float scale = select(is_valid && density > 0, 1 / density, Float(0));
    return {rough.diffuse * scale, select(is_smooth, smooth_weight, rough.specular * scale), density};
}

}  // namespace detail

// These two serve materials with features, and are defined in extra_lobes.hpp.

template <Lane Float>
TONDO_SHARED_RARE Scattering<Float> scatter_layers(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                                   const Vec3<Float>& to_light, const MaskOf<Float>& highlights);

template <Lane Float>
TONDO_SHARED_RARE ScatteringSample<Float> sample_layers(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                                        const Vec2<Float>& numbers, const Float& choice);

template <Lane Float>
TONDO_KERNEL LobeOdds<Float> lobe_odds(const Reflectance<Float>& surface) {
    const Float diffuse = mean_of(surface.diffuse);
    const Float gloss = mean_of(surface.specular);
    if (!surface.features) {
        const Float scale = 1 / (diffuse + gloss + 1e-20F);
        return {diffuse * scale, gloss * scale};
    }
    const ExtraLobes<Float>& lobes = surface.extra;
    const Float matte = diffuse + mean_of(lobes.sheen);
    const Float glass = surface.features.has(Feature::solid_glass) ? lobes.glass_share : mean_of(lobes.glass);
    const Float translucent = mean_of(lobes.translucent);
    const Float scale = 1 / (matte + gloss + lobes.coat + glass + translucent + lobes.subsurface + 1e-20F);
    return {matte * scale, gloss * scale,       lobes.coat * scale,
            glass * scale, translucent * scale, lobes.subsurface * scale};
}

/// A mirror would show a light of no size nowhere; in the lanes of `highlights` it shows a small one.
template <Lane Float>
TONDO_KERNEL Scattering<Float> scatter(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                       const Vec3<Float>& to_light, MaskOf<Float> highlights) {
    if (surface.features) return scatter_layers(surface, odds, to_light, highlights);
    return detail::scatter_base(surface, Microfacets<Float>::isotropic(surface.normal, surface.roughness), odds,
                                to_light, highlights);
}

/// The eye is above the surface. `choice` is a third number, which only solid glass needs.
template <Lane Float>
TONDO_KERNEL ScatteringSample<Float> sample_scattering(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                                       Vec2<Float> u, const Float& choice) {
    if (surface.features) return sample_layers(surface, odds, u, choice);
    const auto facets = Microfacets<Float>::isotropic(surface.normal, surface.roughness);
    const MaskOf<Float> is_gloss = decide(u.x, odds.gloss);
    const Vec3<Float> direction = select(is_gloss, facets.sample_reflection(surface.to_eye, surface.cos_eye, u),
                                         Basis<Float>::around(surface.normal).to_outer(by_cosine(u)));
    const MaskOf<Float> no(false);
    return {direction,
            detail::weigh(detail::scatter_base(surface, facets, odds, direction, no), !no, is_gloss && facets.is_smooth,
                          surface.fresnel.at(surface.cos_eye) / odds.gloss),
            no, no, no};
}

/// What passes straight through, as it does through smooth, thin glass.
template <Lane Float>
TONDO_KERNEL Vec3<Float> straight_transmittance(const Reflectance<Float>& surface) {
    const Vec3<Float> black{0, 0, 0};
    if (!surface.features.has(Feature::thin_glass)) return black;
    return select(square(surface.extra.glass_roughness) < smooth_alpha, surface.extra.glass, black);
}

template <Lane Float>
TONDO_KERNEL Float coat_fresnel(const ExtraLobes<Float>& lobes, Float cosine) {
    return lobes.coat_gain * mix(Float(coat_reflectance), Float(1), grazing_weight(cosine));
}

/// What solid glass reflects off a facet: Fresnel's curve, stretched between the material's ends.
template <Lane Float>
TONDO_KERNEL Vec3<Float> glass_reflectance(const ExtraLobes<Float>& lobes, Float cos_half) {
    const Float exact = dielectric_reflectance(cos_half, lobes.eta);
    const Float least = normal_reflectance(lobes.eta);
    const Vec3<Float> tinted =
        mix(lobes.glass_fresnel.normal, lobes.glass_fresnel.grazing, saturate((exact - least) / (1 - least)));
    return select(exact < 1, tinted, splat(Float(1)));
}

}  // namespace tondo
