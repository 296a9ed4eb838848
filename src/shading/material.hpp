#pragma once

// From a material's factors and maps to its values at a point.

#include <span>

#include "shading/surface.hpp"

namespace tondo {

/// What a map means. It decides where in a texel the map is kept.
enum class Map : std::uint8_t {
    base_color,           ///< The colour word.
    normal,               ///< x and y in the data word's first two bytes.
    metallic_roughness,   ///< Roughness and metallic in the data word's last two bytes.
    emission,             ///< The colour word's first three bytes.
    occlusion,            ///< The colour word's last byte.
    specular_glossiness,  ///< The colour word.
};

constexpr unsigned bit_of(Map map) { return 1U << static_cast<unsigned>(map); }

/// One read of a texture stack.
struct Lookup {
    TextureStack stack;
    unsigned maps = 0;  ///< The bits of those that the material takes from it.
    int uv_set = 0;
    bool is_transformed = false;
    Vec2f u_axis{1, 0};
    Vec2f v_axis{0, 1};
    Vec2f offset{0, 0};

    bool has(Map map) const { return (maps & bit_of(map)) != 0; }
};

/// A `Material` as the kernels read it.
struct MaterialData {
    Workflow workflow = Workflow::metallic_roughness;
    Vec4f base_color{1, 1, 1, 1};
    float metallic = 0;
    float roughness = 1;
    Vec3f specular{0.04F, 0.04F, 0.04F};
    Vec3f emission{};
    float normal_scale = 1;
    float occlusion_strength = 1;
    float alpha_cutoff = 0.5F;
    std::span<const Lookup> lookups;
};

template <Lane Float>
struct MaterialPoint {
    Vec3<Float> base_color;
    Float alpha;
    Float metallic;
    Float roughness;
    Vec3<Float> specular;  ///< What the dielectric reflects at normal incidence.
    Vec3<Float> emission;
    Float occlusion;
    Vec3<Float> normal;
};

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

/// `encoded` is a unit vector's x and y, mapped from [-1, 1] to [0, 1].
template <Lane Float>
TONDO_KERNEL Vec3<Float> bend_normal(const SurfacePoint<Float>& surface, const Vec2<Float>& encoded, float scale) {
    const Vec2<Float> tilt = encoded * Float(2) - Float(1);
    const Float height = sqrt(max(Float(1e-4F), 1 - square(tilt.x) - square(tilt.y)));
    const Vec3<Float> tangent = unit(surface.tangent) * Float(scale);
    const Vec3<Float> across = cross(surface.normal, tangent);
    return unit(tangent * tilt.x + across * (tilt.y * surface.bitangent_sign) + surface.normal * height);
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

namespace detail {

template <Lane Float>
TONDO_KERNEL void apply_factors(const MaterialData& material, const SurfacePoint<Float>& surface,
                                MaterialPoint<Float>& point) {
    point.base_color = surface.color.xyz() * spread<Float>(material.base_color.xyz());
    point.alpha = surface.color.w * material.base_color.w;
    point.metallic = material.metallic;
    point.roughness = material.roughness;
    point.specular = spread<Float>(material.specular);
    point.emission = spread<Float>(material.emission);
    point.occlusion = 1;
    point.normal = surface.normal;
}

template <Lane Float>
TONDO_KERNEL void apply_maps(const MaterialData& material, const Lookup& lookup, const Texel<Float>& texel,
                             const SurfacePoint<Float>& surface, bool has_tangent, MaterialPoint<Float>& point) {
    const auto& [color, data] = texel;
    if (lookup.has(Map::base_color)) {
        point.base_color = point.base_color * color.xyz();
        point.alpha *= color.w;
    }
    if (lookup.has(Map::normal) && has_tangent)
        point.normal = bend_normal(surface, {data.x, data.y}, material.normal_scale);
    if (lookup.has(Map::metallic_roughness)) {
        point.roughness *= data.z;
        point.metallic *= data.w;
    }
    if (lookup.has(Map::emission)) point.emission = point.emission * color.xyz();
    if (lookup.has(Map::occlusion)) point.occlusion = mix(Float(1), color.w, material.occlusion_strength);
    if (lookup.has(Map::specular_glossiness)) {
        point.specular = point.specular * color.xyz();
        point.roughness = 1 - (1 - point.roughness) * color.w;
    }
}

}  // namespace detail

/// How many vectors `evaluate_material` takes at once.
inline constexpr int max_material_vectors = 4;

/// Fills one of `points` for each of `surfaces`. The normal map is applied only if `has_tangent`.
template <Lane Float>
void evaluate_material(const MaterialData& material, std::span<const SurfacePoint<Float>> surfaces, bool has_tangent,
                       MaterialPoint<Float>* points) {
    const std::size_t count = surfaces.size();
    for (std::size_t at = 0; at < count; ++at) detail::apply_factors(material, surfaces[at], points[at]);
    for (const Lookup& lookup : material.lookups) {
        std::array<Taps<Float>, max_material_vectors> taps;
        for (std::size_t at = 0; at < count; ++at) detail::find_taps(lookup, surfaces[at], taps[at]);
        for (std::size_t at = 0; at < count; ++at) {
            detail::apply_maps(material, lookup, filter_taps(lookup.stack, taps[at]), surfaces[at], has_tangent,
                               points[at]);
        }
    }
}

}  // namespace tondo
