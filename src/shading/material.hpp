#pragma once

// From a material's factors and maps to its values at a point.

#include "shading/material_data.hpp"

namespace tondo {

namespace detail {

template <Lane Float>
TONDO_KERNEL void find_taps(const Lookup& lookup, const SurfacePoint<Float>& surface, Taps<Float>& taps) {
    const Footprint<Float>& at = surface.uv_sets[lookup.uv_set];
    if (!lookup.is_transformed) return find_taps(lookup.stack, at, taps);
    const auto turn = [&](const Vec2<Float>& v) {
        return Vec2<Float>{v.x * lookup.u_axis.x + v.y * lookup.v_axis.x,
                           v.x * lookup.u_axis.y + v.y * lookup.v_axis.y};
    };
    const Vec2<Float> offset{lookup.offset.x, lookup.offset.y};
    find_taps(lookup.stack, Footprint<Float>{turn(at.uv) + offset, turn(at.per_x), turn(at.per_y)}, taps);
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> from_tangent_space(const SurfacePoint<Float>& surface, const Vec3<Float>& local) {
    const Vec3<Float> tangent = unit(surface.tangent);
    const Vec3<Float> across = cross(surface.normal, tangent);
    return tangent * local.x + across * (local.y * surface.bitangent_sign) + surface.normal * local.z;
}

/// `encoded` is a unit vector's x and y, mapped from [-1, 1] to [0, 1].
template <Lane Float>
TONDO_KERNEL Vec3<Float> bend_normal(const SurfacePoint<Float>& surface, const Vec2<Float>& encoded, float scale) {
    const Vec2<Float> tilt = encoded * Float(2) - Float(1);
    const Float height = sqrt(max(Float(1e-4F), 1 - square(tilt.x) - square(tilt.y)));
    return unit(from_tangent_space(surface, {tilt.x * scale, tilt.y * scale, height}));
}

template <Lane Float>
TONDO_KERNEL void apply_factors(const MaterialData& material, const SurfacePoint<Float>& surface,
                                MaterialPoint<Float>& point) {
    point.base_color = surface.color.xyz() * spread<Float>(material.base_color.xyz());
    point.alpha = surface.color.w * material.base_color.w;
    point.metallic = material.metallic;
    point.roughness = material.roughness;
    point.specular = spread<Float>(material.specular);
    point.specular_strength = material.specular_strength;
    point.emission = spread<Float>(material.emission);
    point.occlusion = 1;
    point.normal = surface.normal;
}

template <Lane Float>
TONDO_SHARED void apply_extra_factors(const MaterialData& material, const SurfacePoint<Float>& surface,
                                      ExtraValues<Float>& extra) {
    constexpr std::size_t count = sizeof(ExtraValues<float>) / sizeof(float);
    const auto factors = std::bit_cast<std::array<float, count>>(material.extra);
    std::array<Float, count> lanes;
    for (std::size_t index = 0; index < count; ++index) lanes[index] = factors[index];
    extra = std::bit_cast<ExtraValues<Float>>(lanes);
    extra.coat_normal = surface.normal;
    if (material.custom != nullptr) extra.uv = surface.uv_sets[0].uv;
}

template <Lane Float>
TONDO_KERNEL void apply_maps(const MaterialData& material, const Lookup& lookup, const Texel<Float>& texel,
                             const SurfacePoint<Float>& surface, bool has_tangent, MaterialPoint<Float>& point) {
    const auto& [color, data] = texel;
    if (lookup.has(Map::base_color)) {
        point.base_color = point.base_color * color.xyz();
        point.alpha *= color.w;
    }
    if (lookup.has(Map::normal) && has_tangent) {
        point.normal = bend_normal(surface, {data.x, data.y}, material.normal_scale);
    }
    if (lookup.has(Map::metallic_roughness)) {
        point.roughness *= data.z;
        point.metallic *= data.w;
    }
    if (lookup.has(Map::emission)) point.emission = point.emission * color.xyz();
    if (lookup.has(Map::occlusion)) point.occlusion = mix(Float(1), color.w, material.occlusion_strength);
}

/// Each of these maps has a look-up of its own.
template <Lane Float>
TONDO_SHARED_COLD void apply_rare_map(const MaterialData& material, const Lookup& lookup, const Taps<Float>& taps,
                                      const SurfacePoint<Float>& surface, bool has_tangent,
                                      MaterialPoint<Float>& point) {
    const auto [color, data] = filter_taps(lookup.stack, taps);
    ExtraValues<Float>& extra = point.extra;
    if (lookup.has(Map::specular_glossiness)) point.roughness = 1 - (1 - point.roughness) * color.w;
    if (lookup.has(Map::specular_glossiness) || lookup.has(Map::specular_color))
        point.specular = point.specular * color.xyz();
    if (lookup.has(Map::specular_strength)) point.specular_strength *= data.w;
    if (lookup.has(Map::transmission)) extra.transmission *= data.x;
    if (lookup.has(Map::thickness)) extra.thickness *= data.y;
    if (lookup.has(Map::translucency)) extra.translucency *= data.w;
    if (lookup.has(Map::translucency_color)) extra.translucency_color = extra.translucency_color * color.xyz();
    if (lookup.has(Map::coat)) extra.coat *= data.x;
    if (lookup.has(Map::coat_roughness)) extra.coat_roughness *= data.y;
    if (lookup.has(Map::coat_normal) && has_tangent) {
        extra.coat_normal = bend_normal(surface, {data.x, data.y}, material.coat_normal_scale);
    }
    if (lookup.has(Map::sheen_color)) extra.sheen_color = extra.sheen_color * color.xyz();
    if (lookup.has(Map::sheen_roughness)) extra.sheen_roughness *= data.w;
    if (lookup.has(Map::film)) extra.film *= data.x;
    if (lookup.has(Map::film_thickness))
        extra.film_thickness = mix(Float(material.least_film_thickness), extra.film_thickness, data.y);
    if (lookup.has(Map::object_normal)) {
        point.normal = unit(surface.normal_from_mesh->vector(data.xyz() * Float(2) - Float(1))) * surface.side;
    }
    if (lookup.has(Map::anisotropy)) {
        const Vec2<Float> turn = Vec2<Float>{data.x, data.y} * Float(2) - Float(1);
        extra.grain = {turn.x * extra.grain.x - turn.y * extra.grain.y, turn.x * extra.grain.y + turn.y * extra.grain.x,
                       0};
        extra.anisotropy *= data.z;
    }
}

}  // namespace detail

/// Needs only the surface's colour and UVs.
template <Lane Float>
TONDO_KERNEL Float evaluate_alpha(const MaterialData& material, const SurfacePoint<Float>& surface) {
    Float alpha = surface.color.w * material.base_color.w;
    for (const Lookup& lookup : material.lookups) {
        if (!lookup.has(Map::base_color)) continue;
        Taps<Float> taps;
        detail::find_taps(lookup, surface, taps);
        alpha *= filter_taps(lookup.stack, taps).color.w;
    }
    return alpha;
}

/// How many vectors `evaluate_material` takes at once.
inline constexpr int max_material_vectors = 4;

/// Fills one of `points` for each of `surfaces`. Normal maps are applied only if `has_tangent`.
template <Lane Float>
TONDO_SHARED void evaluate_material(const MaterialData& material, std::span<const SurfacePoint<Float>> surfaces,
                                    bool has_tangent, MaterialPoint<Float>* points) {
    const std::size_t count = surfaces.size();
    for (std::size_t at = 0; at < count; ++at) {
        detail::apply_factors(material, surfaces[at], points[at]);
        if (material.features) detail::apply_extra_factors(material, surfaces[at], points[at].extra);
    }
    for (const Lookup& lookup : material.lookups) {
        std::array<Taps<Float>, max_material_vectors> taps;
        for (std::size_t at = 0; at < count; ++at) detail::find_taps(lookup, surfaces[at], taps[at]);
        for (std::size_t at = 0; at < count; ++at) {
            if (lookup.maps >= bit_of(first_rare_map)) {
                detail::apply_rare_map(material, lookup, taps[at], surfaces[at], has_tangent, points[at]);
            } else {
                detail::apply_maps(material, lookup, filter_taps(lookup.stack, taps[at]), surfaces[at], has_tangent,
                                   points[at]);
            }
        }
    }
    for (std::size_t at = 0; at < count && material.workflow == Workflow::clay; ++at)
        points[at].base_color = spread<Float>(material.base_color.xyz());
    if (!material.features.has(Feature::anisotropy) || !has_tangent) return;
    for (std::size_t at = 0; at < count; ++at) {
        points[at].extra.grain = detail::from_tangent_space(surfaces[at], points[at].extra.grain);
    }
}

#if TONDO_HAS_VECTORS
extern template void evaluate_material(const MaterialData&, std::span<const SurfacePoint<float>>, bool,
                                       MaterialPoint<float>*);
extern template void evaluate_material(const MaterialData&, std::span<const SurfacePoint<TwinFloats>>, bool,
                                       MaterialPoint<TwinFloats>*);
#endif

}  // namespace tondo
