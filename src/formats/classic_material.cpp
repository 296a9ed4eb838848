#include "formats/classic_material.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"

namespace tondo {
namespace {

using Pixels = Image<std::uint8_t>;

float brightest(const Vec3f& color) { return std::max({color.x, color.y, color.z}); }
bool is_tinted(const Vec3f& color) { return brightest(color) - std::min({color.x, color.y, color.z}) > 0.01F; }
float unit_clamped(float value) { return value > 0 ? std::min(value, 1.F) : 0; }
Vec3f unit_clamped(const Vec3f& color) { return {unit_clamped(color.x), unit_clamped(color.y), unit_clamped(color.z)}; }

/// The GGX roughness whose highlight is as wide as Blinn and Phong's (Walter et al. 2007).
float roughness_of(float shininess) { return std::pow(2 / (std::max(shininess, 0.F) + 2), 0.25F); }

bool has_clear_pixel(const Pixels& image) {
    for (std::size_t at = 3; at < image.values.size(); at += 4) {
        if (image.values[at] < UINT8_MAX) return true;
    }
    return false;
}

/// `base`, or white if it is `none`, with one channel taken from `source`: from its alpha if it has any, else its
/// green.
int with_channel(ModelImages& images, int base, int channel, int source) {
    return images.derive(formatted("channel {}", channel), {base, source}, [&](std::span<const Pixels> inputs) {
        const int source_channel = channel == 3 && has_clear_pixel(inputs[1]) ? 3 : 1;
        Pixels result = inputs[0];
        for (std::size_t at = 0; at < result.values.size(); at += 4) {
            result.values[at + channel] = inputs[1].values[at + source_channel];
        }
        return result;
    });
}

/// Normals point mostly out of the surface, so their map is bluish.
bool holds_normals(const Pixels& image) {
    std::int64_t blue_excess = 0;
    for (std::size_t at = 0; at < image.values.size(); at += 4) {
        blue_excess += image.values[at + 2] - std::max(image.values[at], image.values[at + 1]);
    }
    return blue_excess > 32 * static_cast<std::int64_t>(image.size.area());
}

/// No format says how high white is. Here it is 1/128 of the image's width above black.
Pixels normals_of_heights(const Pixels& heights) {
    const auto [width, height] = heights.size;
    const float steepness = static_cast<float>(width) / 128 / 255 / 2;
    const auto level = [&](int x, int y) -> float { return heights.at((x + width) % width, (y + height) % height)[1]; };
    Pixels normals(heights.size, 4);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Vec3f normal = normalize(Vec3f{(level(x - 1, y) - level(x + 1, y)) * steepness,
                                                 (level(x, y + 1) - level(x, y - 1)) * steepness, 1});
            for (int axis = 0; axis < 3; ++axis) {
                normals.at(x, y)[axis] = static_cast<std::uint8_t>(normal[axis] * 127.5F + 128);
            }
            normals.at(x, y)[3] = UINT8_MAX;
        }
    }
    return normals;
}

Material from_factors(const ClassicFactors& factors, bool has_diffuse_map) {
    // Exporters leave a grey, or black, beside a map that is meant to show as it is.
    const bool shows_diffuse = !has_diffuse_map || (factors.tints_map && is_tinted(factors.diffuse));
    Vec3f color = shows_diffuse ? unit_clamped(factors.diffuse) : Vec3f{1, 1, 1};
    const bool is_metal = !factors.metallic && !factors.is_glass && brightest(color) < 0.02F &&
                          brightest(factors.specular) > 0.1F && (factors.is_mirror || is_tinted(factors.specular));
    if (is_metal) color = unit_clamped(factors.specular);

    Material material{.metallic = unit_clamped(factors.metallic.value_or(is_metal ? 1 : 0)),
                      .roughness = unit_clamped(factors.roughness.value_or(roughness_of(factors.shininess))),
                      .emission = factors.emission,
                      .clearcoat = unit_clamped(factors.clearcoat),
                      .clearcoat_roughness = unit_clamped(factors.clearcoat_roughness),
                      .sheen_color = Vec3f{1, 1, 1} * unit_clamped(factors.sheen)};
    material.sheen_roughness = material.roughness;
    // A specular colour of 0.5 is the usual 4% of a dielectric.
    material.specular_strength = unit_clamped(2 * brightest(factors.specular));
    if (factors.is_glass) {
        material.transmission = material.thickness = material.specular_strength = 1;
        material.ior = std::max(factors.ior, 1.F);
        if (brightest(color) < 0.02F) color = {1, 1, 1};
    }
    material.base_color = {color.x, color.y, color.z, factors.is_glass ? 1 : unit_clamped(factors.opacity)};
    return material;
}

}  // namespace

Material physical_material(const ClassicMaterial& classic, ModelImages& images) {
    const auto texture_of = [&](MapRole role) {
        const ClassicMap& map = classic.map(role);
        Texture texture = map.texture;
        texture.image = map.file.empty() ? none : images.find(map.file);
        return texture;
    };
    const Texture diffuse = texture_of(MapRole::diffuse);
    Material material = from_factors(classic.factors, static_cast<bool>(diffuse));
    material.name = classic.name;
    material.base_color_texture = diffuse;
    const bool names_diffuse = !classic.map(MapRole::diffuse).file.empty();
    if (names_diffuse && !diffuse && brightest(material.base_color.xyz()) == 0) {
        material.base_color = {0.8F, 0.8F, 0.8F, material.base_color.w};
    }

    const Texture opacity = texture_of(MapRole::opacity);
    if (opacity && opacity.image != diffuse.image) {
        if (!diffuse) material.base_color_texture = opacity;
        material.base_color_texture.image = with_channel(images, diffuse.image, 3, opacity.image);
    }
    if (opacity && material.base_color.w == 0) material.base_color.w = 1;
    if (opacity || material.base_color.w < 1) material.alpha_mode = AlphaMode::blend;

    material.emission_texture = texture_of(MapRole::emission);
    if (material.emission_texture && brightest(material.emission) == 0) material.emission = {1, 1, 1};
    // The factor is meant for the map, which is mostly black.
    if (!material.emission_texture && !classic.map(MapRole::emission).file.empty()) material.emission = {};
    material.occlusion_texture = texture_of(MapRole::occlusion);

    if (Texture bump = texture_of(MapRole::bump)) {
        bump.image = images.derive("normals", {bump.image}, [](std::span<const Pixels> inputs) {
            return holds_normals(inputs[0]) ? inputs[0] : normals_of_heights(inputs[0]);
        });
        material.normal_texture = bump;
        material.normal_scale = classic.map(MapRole::bump).strength;
    }

    if (const Texture roughness = texture_of(MapRole::roughness)) {
        material.roughness = 1;
        material.metallic_roughness_texture = roughness;
        if (material.metallic > 0)
            material.metallic_roughness_texture.image = with_channel(images, none, 1, roughness.image);
    }
    if (Texture metallic = texture_of(MapRole::metallic)) {
        material.metallic = 1;
        metallic.image = with_channel(images, material.metallic_roughness_texture.image, 2, metallic.image);
        material.metallic_roughness_texture = metallic;
    }
    return material;
}

}  // namespace tondo
