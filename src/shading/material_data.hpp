#pragma once

// A material as the kernels read it, and its values at a point.

#include <functional>
#include <span>

#include "shading/features.hpp"
#include "shading/surface.hpp"

namespace tondo {

/// What a map means. It decides where in a texel the map is kept.
enum class Map : std::uint8_t {
    base_color,          ///< The colour word.
    normal,              ///< x and y in the data word's first two bytes.
    metallic_roughness,  ///< Roughness and metallic in the data word's last two bytes.
    emission,            ///< The colour word's first three bytes.
    occlusion,           ///< The colour word's last byte.
    // The rest are rare, and share no texel. These four are the colour word,
    specular_glossiness,
    specular_color,
    translucency_color,
    sheen_color,
    // and these the data word.
    specular_strength,
    transmission,
    thickness,
    translucency,
    coat,
    coat_roughness,
    coat_normal,
    sheen_roughness,
    film,
    film_thickness,
    object_normal,
    anisotropy,
};

inline constexpr Map first_rare_map = Map::specular_glossiness;
inline constexpr std::size_t map_count = static_cast<std::size_t>(Map::anisotropy) + 1;

constexpr unsigned bit_of(Map map) { return 1U << static_cast<unsigned>(map); }
constexpr bool is_data(Map map) {
    return map == Map::normal || map == Map::metallic_roughness || map >= Map::specular_strength;
}

/// One read of a texture stack.
struct Lookup {
    TextureStack stack;
    unsigned maps = 0;  ///< The bits of those that the material takes from it.
    int uv_set = 0;
    bool is_transformed = false;
    Vec2f u_axis{1, 0};
    Vec2f v_axis{0, 1};
    Vec2f offset{0, 0};

    constexpr bool has(Map map) const { return (maps & bit_of(map)) != 0; }
};

/// What `Features` need. They are unspecified for a material that has none.
template <class Float>
struct ExtraValues {
    Float ior;
    Float transmission;
    Float thickness;  ///< In the mesh's own unit.
    Float dispersion;
    Float translucency;
    Vec3<Float> translucency_color;
    Float subsurface;
    Float coat;
    Float coat_roughness;
    Vec3<Float> coat_normal;
    Vec3<Float> sheen_color;
    Float sheen_roughness;
    Float film;
    Float film_ior;
    Float film_thickness;  ///< In nanometres.
    Float anisotropy;
    Vec3<Float> grain;  ///< The direction of greater roughness, of any length. As a factor, it is in tangent space.
    Vec2<Float> uv;
};

/// What a user's reflectance function is given. Directions are in the world, and point away from the surface.
template <class Float>
struct ReflectanceInputs {
    Vec3<Float> to_light, to_eye, normal, base_color;
    Float roughness, metallic;
    Vec2<Float> uv;
};
using CustomReflectance = std::function<Vec3<TwinFloats>(const ReflectanceInputs<TwinFloats>&)>;

struct MaterialData {
    Workflow workflow = Workflow::metallic_roughness;
    Features features;
    Vec4f base_color{1, 1, 1, 1};
    float metallic = 0;
    float roughness = 1;
    Vec3f specular{0.04F, 0.04F, 0.04F};
    float specular_strength = 1;
    Vec3f emission{};
    float normal_scale = 1;
    float occlusion_strength = 1;
    float alpha_cutoff = 0.5F;
    std::span<const Lookup> lookups;

    ExtraValues<float> extra{};
    const CustomReflectance* custom = nullptr;
    int custom_order = 0;  ///< Sorts those that differ in `custom`, whatever their addresses.
    float coat_normal_scale = 1;
    float least_film_thickness = 0;
    Vec3f absorption{};         ///< Of solid glass, for each unit of the world.
    Vec3f subsurface_radius{};  ///< In the world's unit.

    /// Whether points of the two can share a vector, once their values are known.
    bool shades_like(const MaterialData& other) const { return features == other.features && custom == other.custom; }
};

template <class Float>
struct MaterialPoint {
    Vec3<Float> base_color;
    Float alpha;
    Float metallic;
    Float roughness;
    Vec3<Float> specular;     ///< What the dielectric reflects at normal incidence,
    Float specular_strength;  ///< and a factor on what it reflects at any angle.
    Vec3<Float> emission;
    Float occlusion;
    Vec3<Float> normal;
    ExtraValues<Float> extra;
};

/// What a material's look-ups need of a mesh's vertices.
inline SurfaceNeeds needs_to_shade(const MaterialData& material, const VertexLayout& layout) {
    SurfaceNeeds needs{.tangent = layout.tangent_row != none, .uv_sets = material.custom != nullptr ? 1U : 0U};
    for (const Lookup& lookup : material.lookups) needs.uv_sets |= 1U << lookup.uv_set;
    return needs;
}

inline SurfaceNeeds needs_for_alpha(const MaterialData& material) {
    SurfaceNeeds needs{.frame = false};
    for (const Lookup& lookup : material.lookups) {
        if (lookup.has(Map::base_color)) needs.uv_sets = 1U << lookup.uv_set;
    }
    return needs;
}

}  // namespace tondo
