#pragma once

// Scattering by a material with features.

#include "shading/scattering.hpp"
#include "shading/sheen.hpp"

namespace tondo {

namespace detail {

template <Lane Float>
TONDO_KERNEL Microfacets<Float> gloss_facets(const Reflectance<Float>& surface) {
    auto facets = Microfacets<Float>::isotropic(surface.normal, surface.roughness);
    if (surface.features.has(Feature::anisotropy)) {
        facets.is_stretched = true;
        facets.is_smooth = surface.extra.alpha_along < smooth_alpha;
        facets.tangent = surface.extra.grain;
        facets.alpha_along = max(surface.extra.alpha_along, smooth_alpha);
    }
    return facets;
}

template <Lane Float>
TONDO_KERNEL Microfacets<Float> glass_facets(const Reflectance<Float>& surface) {
    if (!surface.features.has(Feature::solid_glass) || !surface.features.has(Feature::anisotropy)) {
        return Microfacets<Float>::isotropic(surface.normal, surface.extra.glass_roughness);
    }
    Microfacets<Float> facets = gloss_facets(surface);
    facets.is_smooth = facets.is_smooth || surface.extra.glass_roughness < surface.roughness;
    return facets;
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> flipped(const Vec3<Float>& direction, const Vec3<Float>& normal) {
    return -mirrored(direction, normal);
}

/// Adds a glossy lobe of colour `tint`, which is sampled with the chance `odds`.
template <Lane Float>
TONDO_KERNEL void add_gloss(const LobeValue<Float>& lobe, const Vec3<Float>& tint, Float odds, MaskOf<Float> is_smooth,
                            MaskOf<Float> highlights, Scattering<Float>& sum) {
    sum.specular = sum.specular + tint * select(is_smooth && !highlights, Float(0), lobe.value);
    sum.density += select(is_smooth, Float(0), odds * lobe.density);
}

template <Lane Float>
TONDO_KERNEL void add_solid_glass(const Reflectance<Float>& surface, Float odds, const Vec3<Float>& to_light,
                                  MaskOf<Float> highlights, Scattering<Float>& sum) {
    const ExtraLobes<Float>& lobes = surface.extra;
    const Microfacets<Float> facets = glass_facets(surface);
    const LobeValue<Float> back = facets.reflection(surface.to_eye, surface.cos_eye, to_light, 1);
    const LobeValue<Float> through = facets.refraction(surface.to_eye, surface.cos_eye, to_light, lobes.eta);
    const Vec3<Float> reflected = glass_reflectance(lobes, select(back.density > 0, back.cos_half, through.cos_half));
    const Float passed = 1 - largest(reflected);
    add_gloss(back, reflected * lobes.glass_gain, odds * (1 - passed), facets.is_smooth, highlights, sum);
    // Radiance grows with the square of the index, as the rays crowd together.
    add_gloss(through, lobes.glass * (lobes.glass_gain * passed / square(lobes.eta)), odds * passed, facets.is_smooth,
              MaskOf<Float>(false), sum);
}

}  // namespace detail

template <Lane Float>
TONDO_SHARED_RARE Scattering<Float> scatter_layers(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                                   const Vec3<Float>& to_light, const MaskOf<Float>& highlights) {
    using namespace detail;
    const Features features = surface.features;
    const ExtraLobes<Float>& lobes = surface.extra;
    const Float cos_light = dot(surface.normal, to_light);
    Scattering<Float> sum = scatter_base(surface, gloss_facets(surface), odds, to_light, highlights);

    if constexpr (std::same_as<Float, TwinFloats>) {
        if (features.has(Feature::custom)) {
            ReflectanceInputs<Float> inputs = lobes.custom_inputs;
            inputs.to_light = to_light;
            const auto lit = [&](const Float& value) { return clamp(value, 0, 1e9F) * saturate(cos_light); };
            return {each((*surface.custom)(inputs), lit), {0, 0, 0}, sum.density};
        }
    }
    if (features.has(Feature::sheen)) {
        const Float cos_half = dot(surface.normal, unit(surface.to_eye + to_light));
        sum.diffuse = sum.diffuse + lobes.sheen_color * sheen_reflectance(surface.cos_eye, saturate(cos_light),
                                                                          cos_half, lobes.sheen_roughness);
    }
    if (features.has(Feature::clearcoat)) {
        const auto facets = Microfacets<Float>::isotropic(lobes.coat_normal, lobes.coat_roughness);
        const LobeValue<Float> lobe = facets.reflection(surface.to_eye, lobes.coat_cos_eye, to_light,
                                                        facets.reflection_bound(lobes.coat_cos_eye));
        add_gloss(lobe, splat(coat_fresnel(lobes, lobe.cos_half)), odds.coat, facets.is_smooth, highlights, sum);
    }
    if (features.has(Feature::translucency)) {
        const Float lambert = saturate(-cos_light) * (1 / pi);
        sum.diffuse = sum.diffuse + lobes.translucent * lambert;
        sum.density += odds.translucent * lambert;
    }
    if (features.has(Feature::thin_glass)) {
        const Microfacets<Float> facets = glass_facets(surface);
        add_gloss(facets.reflection(surface.to_eye, surface.cos_eye, flipped(to_light, surface.normal),
                                    facets.reflection_bound(surface.cos_eye)),
                  lobes.glass * lobes.glass_gain, odds.glass, facets.is_smooth, MaskOf<Float>(false), sum);
    }
    if (features.has(Feature::solid_glass)) add_solid_glass(surface, odds.glass, to_light, highlights, sum);
    return sum;
}

template <Lane Float>
TONDO_SHARED_RARE ScatteringSample<Float> sample_layers(const Reflectance<Float>& surface, const LobeOdds<Float>& odds,
                                                        const Vec2<Float>& numbers, const Float& choice) {
    using namespace detail;
    using Condition = MaskOf<Float>;
    const Features features = surface.features;
    const ExtraLobes<Float>& lobes = surface.extra;
    const Condition no(false);

    // The lobes lie side by side along the first number, and the one that it falls in stretches it to serve again.
    Vec2<Float> u = numbers;
    Float start = 0;
    const auto falls_in = [&](Float chance) __attribute__((always_inline)) {
        const Condition is_within = numbers.x >= start && numbers.x < start + chance;
        u.x = select(is_within, min((numbers.x - start) / chance, almost_one), u.x);
        start += chance;
        return is_within;
    };
    const Condition is_gloss = falls_in(odds.gloss);
    const Condition is_coat = falls_in(odds.coat);
    const Condition is_glass = falls_in(odds.glass);
    const Condition is_translucent = falls_in(odds.translucent);
    const Condition dives = falls_in(odds.subsurface);
    falls_in(odds.diffuse);

    Condition crosses = is_translucent || dives;
    Vec3<Float> direction =
        Basis<Float>::around(surface.normal).to_outer(by_cosine(u)) * select(crosses, Float(-1), Float(1));
    Condition is_smooth = dives;
    Vec3<Float> smooth_weight = splat(lobes.subsurface / odds.subsurface);
    const auto take = [&](Condition lanes, Condition smooth, const Vec3<Float>& way, const Vec3<Float>& weight)
                          __attribute__((always_inline)) {
                              direction = select(lanes, way, direction);
                              is_smooth = is_smooth || (lanes && smooth);
                              smooth_weight = select(lanes, weight, smooth_weight);
                          };

    if (any(is_gloss)) {
        const Microfacets<Float> facets = gloss_facets(surface);
        take(is_gloss, facets.is_smooth, facets.sample_reflection(surface.to_eye, surface.cos_eye, u),
             surface.fresnel.at(surface.cos_eye) / odds.gloss);
    }
    if (any(is_coat)) {
        const auto facets = Microfacets<Float>::isotropic(lobes.coat_normal, lobes.coat_roughness);
        take(is_coat, facets.is_smooth, facets.sample_reflection(surface.to_eye, lobes.coat_cos_eye, u),
             splat(coat_fresnel(lobes, lobes.coat_cos_eye) / odds.coat));
    }
    Condition is_straight = no;
    if (any(is_glass)) {
        const Microfacets<Float> facets = glass_facets(surface);
        const bool is_thin = features.has(Feature::thin_glass);
        const Vec3<Float> facet =
            facets.sample_facet(surface.to_eye, u, is_thin ? facets.reflection_bound(surface.cos_eye) : Float(1));
        const Vec3<Float> back = mirrored(surface.to_eye, facet);
        if (is_thin) {
            take(is_glass, facets.is_smooth, flipped(back, surface.normal), lobes.glass / odds.glass);
            crosses = crosses || is_glass;
            is_straight = is_glass && facets.is_smooth;
        } else {
            const Vec3<Float> reflected = glass_reflectance(lobes, saturate(dot(surface.to_eye, facet)));
            const Condition passes = choice >= largest(reflected);
            take(is_glass, facets.is_smooth, select(passes, refracted(surface.to_eye, facet, lobes.eta), back),
                 select(passes, lobes.glass / square(lobes.eta), reflected / largest(reflected)) *
                     (lobes.glass_share / odds.glass));
            crosses = crosses || (is_glass && passes);
        }
    }

    // A rough facet may send the ray to the wrong side, where another lobe would take it for its own.
    const Float height = dot(direction, surface.normal);
    Condition is_valid = (crosses && height < 0) || (!crosses && height > 0);
    if (features.has(Feature::clearcoat)) {
        const Condition may_sink = height > 0 || Condition(!features.has(any_transmission));
        is_valid = (!is_coat && is_valid) || (is_coat && may_sink && dot(direction, lobes.coat_normal) > 0);
    }
    return {direction, weigh(scatter_layers(surface, odds, direction, no), is_valid, is_smooth, smooth_weight), crosses,
            is_straight, dives};
}

}  // namespace tondo
