#include "prepare/material_factors.hpp"

#include "shading/fresnel.hpp"

namespace tondo {
namespace {

Features features_of(const Material& material) {
    Features features;
    if (!material.reflectance.text.empty() && material.workflow < Workflow::unlit) return Feature::custom;
    if (material.workflow != Workflow::metallic_roughness) return features;
    if (material.anisotropy > 0) features |= Feature::anisotropy;
    if (material.iridescence > 0) features |= Feature::iridescence;
    if (largest(material.sheen_color) > 0) features |= Feature::sheen;
    if (material.clearcoat > 0) features |= Feature::clearcoat;
    if (material.transmission > 0) features |= material.thickness > 0 ? Feature::solid_glass : Feature::thin_glass;
    if (material.diffuse_transmission > 0) features |= Feature::translucency;
    if (material.subsurface > 0) features |= Feature::subsurface;
    return features;
}

/// glTF lets 0 stand for an endless index.
float ior_of(const Material& material) { return material.ior == 0 ? 1e4F : clamp(material.ior, 1, 1e4F); }

ExtraValues<float> extra_values_of(const Material& material) {
    return {.ior = ior_of(material),
            .transmission = saturate(material.transmission),
            .thickness = max(material.thickness, 0.F),
            .dispersion = max(material.dispersion, 0.F),
            .translucency = saturate(material.diffuse_transmission),
            .translucency_color = each(material.diffuse_transmission_color, saturate<float>),
            .subsurface = saturate(material.subsurface),
            .coat = saturate(material.clearcoat),
            .coat_roughness = saturate(material.clearcoat_roughness),
            .sheen_color = each(material.sheen_color, saturate<float>),
            .sheen_roughness = saturate(material.sheen_roughness),
            .film = saturate(material.iridescence),
            .film_ior = max(material.iridescence_ior, 1.F),
            .film_thickness = max(material.iridescence_thickness, 0.F),
            .anisotropy = saturate(material.anisotropy),
            .grain = {std::cos(material.anisotropy_rotation), std::sin(material.anisotropy_rotation), 0}};
}

}  // namespace

const Texture& texture_of(const Material& material, Map map) {
    // In the order of `Map`.
    constexpr std::array<Texture Material::*, map_count> members{&Material::base_color_texture,
                                                                 &Material::normal_texture,
                                                                 &Material::metallic_roughness_texture,
                                                                 &Material::emission_texture,
                                                                 &Material::occlusion_texture,
                                                                 &Material::specular_glossiness_texture,
                                                                 &Material::specular_color_texture,
                                                                 &Material::diffuse_transmission_color_texture,
                                                                 &Material::sheen_color_texture,
                                                                 &Material::specular_strength_texture,
                                                                 &Material::transmission_texture,
                                                                 &Material::thickness_texture,
                                                                 &Material::diffuse_transmission_texture,
                                                                 &Material::clearcoat_texture,
                                                                 &Material::clearcoat_roughness_texture,
                                                                 &Material::clearcoat_normal_texture,
                                                                 &Material::sheen_roughness_texture,
                                                                 &Material::iridescence_texture,
                                                                 &Material::iridescence_thickness_texture,
                                                                 &Material::normal_texture,
                                                                 &Material::anisotropy_texture};
    return material.*members[static_cast<std::size_t>(map)];
}

MaterialData factors_of(const Material& material) {
    const auto absorption = [&](float remaining) {
        return material.attenuation_distance > 0 ? -std::log(clamp(remaining, 1e-6F, 1)) / material.attenuation_distance
                                                 : 0;
    };
    MaterialData data{.workflow = material.workflow,
                      .features = features_of(material),
                      .base_color = material.base_color,
                      .metallic = saturate(material.metallic),
                      .roughness = saturate(material.roughness),
                      .specular = material.specular_color * normal_reflectance(ior_of(material)),
                      .specular_strength = saturate(material.specular_strength),
                      .emission = material.emission,
                      .normal_scale = material.normal_scale,
                      .occlusion_strength = saturate(material.occlusion_strength),
                      .alpha_cutoff = material.alpha_cutoff,
                      .extra = extra_values_of(material),
                      .coat_normal_scale = material.clearcoat_normal_scale,
                      .least_film_thickness = max(material.iridescence_thickness_min, 0.F),
                      .absorption = each(material.attenuation_color, absorption),
                      .subsurface_radius = material.subsurface_radius};
    if (material.workflow == Workflow::specular_glossiness) {
        data.metallic = 0;
        data.roughness = saturate(1 - material.glossiness);
        data.specular = material.specular;
    }
    if (material.workflow == Workflow::clay) {
        data = {.workflow = Workflow::clay,
                .base_color = {0.62F, 0.6F, 0.57F, material.base_color.w},
                .roughness = 0.7F,
                .normal_scale = data.normal_scale,
                .occlusion_strength = data.occlusion_strength,
                .alpha_cutoff = data.alpha_cutoff};
    }
    return data;
}

std::vector<std::vector<Map>> families_of(const Material& material) {
    if (material.workflow == Workflow::unlit) return {{Map::base_color}};
    std::vector<std::vector<Map>> families{{Map::base_color}, {Map::occlusion}};
    if (material.normal_space == NormalSpace::tangent) families[0].push_back(Map::normal);
    if (largest(material.emission) > 0) families[1].push_back(Map::emission);
    const auto add_alone = [&](bool is_used, std::initializer_list<Map> maps) {
        for (const Map map : maps) {
            if (is_used) families.push_back({map});
        }
    };
    const bool is_metallic_roughness = material.workflow == Workflow::metallic_roughness;
    const Features features = features_of(material);
    if (is_metallic_roughness) families[0].push_back(Map::metallic_roughness);
    add_alone(material.normal_space == NormalSpace::object, {Map::object_normal});
    add_alone(material.workflow == Workflow::specular_glossiness, {Map::specular_glossiness});
    add_alone(is_metallic_roughness, {Map::specular_color, Map::specular_strength});
    add_alone(features.has(any_glass), {Map::transmission});
    add_alone(features.has(Feature::solid_glass), {Map::thickness});
    add_alone(features.has(Feature::translucency), {Map::translucency, Map::translucency_color});
    add_alone(features.has(Feature::clearcoat), {Map::coat, Map::coat_roughness, Map::coat_normal});
    add_alone(features.has(Feature::sheen), {Map::sheen_color, Map::sheen_roughness});
    add_alone(features.has(Feature::iridescence), {Map::film, Map::film_thickness});
    add_alone(features.has(Feature::anisotropy), {Map::anisotropy});
    return families;
}

int tangent_uv_set(const Material& material) {
    const Features features = features_of(material);
    if (material.normal_texture && material.normal_space == NormalSpace::tangent &&
        material.workflow != Workflow::unlit)
        return material.normal_texture.uv_set;
    if (material.clearcoat_normal_texture && features.has(Feature::clearcoat))
        return material.clearcoat_normal_texture.uv_set;
    return features.has(Feature::anisotropy) ? material.anisotropy_texture.uv_set : none;
}

}  // namespace tondo
