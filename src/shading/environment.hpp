#pragma once

// Light from all around, by the split-sum approximation (Karis 2013).

#include "math/sphere_maps.hpp"
#include "shading/reflectance.hpp"

namespace tondo {

/// Radiance in eight bytes, so that one load fetches two. Red and blue keep the top halves of their floats.
struct RadianceTexel {
    std::int32_t red_blue;
    float green;

    static RadianceTexel of(const Vec3f& radiance) {
        const auto top_half = [](float value) { return (float_bits(value) + 0x8000) >> 16; };
        return {Pair<std::int32_t>::of(top_half(radiance.z), top_half(radiance.x)).bits, radiance.y};
    }
};

/// Filters bilinearly at (x, y), counted in texels from `first`, whose rows are `pitch` apart.
template <Lane Float>
TONDO_KERNEL Vec3<Float> filter_radiance(const RadianceTexel* texels, IntOf<Float> first, IntOf<Float> pitch, Float x,
                                         Float y) {
    using Int = IntOf<Float>;
    const Int column = to_int(x);
    const Int row = to_int(y);
    const Float across = x - to_float(column);
    const auto filter_row = [&](Int left) __attribute__((always_inline)) {
        const auto decode = [](Float red_blue, Float green) {
            return Vec3<Float>{float_from_bits(float_bits(red_blue) & ~0xFFFF), green,
                               float_from_bits(float_bits(red_blue) << 16)};
        };
        const Vec4<Float> two = Gather<Int>(left + left).floats(texels);
        return mix(decode(two.x, two.y), decode(two.z, two.w), across);
    };
    const Int corner = first + row * pitch + column;
    return mix(filter_row(corner), filter_row(corner + pitch), y - to_float(row));
}

struct EnvironmentData {
    static constexpr int level_count = 11;

    /// Multiplies the maps. If there are none, it is the radiance in every direction.
    Vec3f tint{};
    Affine map_from_world;
    Affine world_from_map;

    /// Octahedral maps of the light that GGX lobes gather, for roughness 0, 0.1, ... 1. The last is also what a matte
    /// surface gathers. A map of side n has n + 1 texels each way, the outer ones on its edge, so nothing wraps.
    const RadianceTexel* levels = nullptr;
    SmallTable<std::int32_t> level_starts{};
    SmallTable<std::int32_t> level_sides{};

    /// The equirectangular original, inside a border of one texel, unless only the levels are needed.
    const RadianceTexel* panorama = nullptr;
    Size panorama_size;
};

namespace detail {

template <Lane Float>
TONDO_KERNEL Vec3<Float> filter_octahedral(const EnvironmentData& environment, IntOf<Float> first, IntOf<Float> side,
                                           const Vec2<Float>& uv) {
    const Float span = to_float(side) * 0.99999F;  // Keeps the right and bottom edges in the last cell.
    return filter_radiance(environment.levels, first, side + 1, uv.x * span, uv.y * span);
}

}  // namespace detail

/// The cosine-weighted mean of the radiance around `normal`, before the tint.
template <Lane Float>
TONDO_KERNEL Vec3<Float> diffuse_radiance(const EnvironmentData& environment, const Vec3<Float>& normal) {
    return detail::filter_octahedral(environment, environment.level_starts[EnvironmentData::level_count - 1],
                                     environment.level_sides[EnvironmentData::level_count - 1],
                                     octahedral_from_direction(environment.map_from_world.vector(normal)));
}

/// The mean of the radiance in a lobe around `direction`, before the tint.
template <Lane Float>
TONDO_KERNEL Vec3<Float> glossy_radiance(const EnvironmentData& environment, const Vec3<Float>& direction,
                                         Float roughness) {
    const Vec2<Float> uv = octahedral_from_direction(environment.map_from_world.vector(direction));
    const auto filter = [&](IntOf<Float> level) __attribute__((always_inline)) {
        return detail::filter_octahedral(environment, look_up(environment.level_starts, level),
                                         look_up(environment.level_sides, level), uv);
    };
    const Float place = saturate(roughness) * (EnvironmentData::level_count - 1);
    const auto level = min(to_int(place + 1e-3F), EnvironmentData::level_count - 1);
    const Float to_rougher = place - to_float(level);
    const Vec3<Float> smoother = filter(level);
    if (!any(to_rougher > 1e-3F)) return smoother;
    return mix(smoother, filter(min(level + 1, EnvironmentData::level_count - 1)), to_rougher);
}

/// What a surface without features reflects of the environment, given the share of it that reaches each lobe.
template <Lane Float>
TONDO_KERNEL Vec3<Float> reflect_environment(const EnvironmentData& environment, const Reflectance<Float>& surface,
                                             const Vec3<Float>& diffuse_share = {1, 1, 1},
                                             const Float& specular_share = 1) {
    const Vec3<Float> tint = spread<Float>(environment.tint);
    const Vec3<Float> diffuse = surface.diffuse * diffuse_share;
    const Vec3<Float> specular = surface.specular * specular_share;
    if (environment.levels == nullptr) return (diffuse + specular) * tint;
    const Vec3<Float> lobe = dominant_direction(surface.normal, surface.to_eye, surface.cos_eye, surface.roughness);
    return (diffuse * diffuse_radiance(environment, surface.normal) +
            specular * glossy_radiance(environment, lobe, surface.roughness)) *
           tint;
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> panorama_radiance(const EnvironmentData& environment, const Vec2<Float>& uv) {
    const auto [width, height] = environment.panorama_size;
    return spread<Float>(environment.tint) * filter_radiance<Float>(environment.panorama, 0, width + 2,
                                                                    uv.x * to_float(width) + 0.5F,
                                                                    uv.y * to_float(height) + 0.5F);
}

/// What is seen along `direction`.
template <Lane Float>
Vec3<Float> background_radiance(const EnvironmentData& environment, const Vec3<Float>& direction) {
    if (environment.panorama == nullptr) return spread<Float>(environment.tint);
    return panorama_radiance(environment, equirectangular_from_direction(environment.map_from_world.vector(direction)));
}

}  // namespace tondo
