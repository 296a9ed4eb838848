#include "formats/gltf/materials.hpp"

namespace tondo::gltf {
namespace {

void set(float& factor, Json json) { factor = static_cast<float>(json.number_or(factor)); }

template <class Vector>
void set(Vector& factor, Json json) {
    factor = json.vector_or(factor);
}

// The codes are OpenGL's.

Wrap wrap_of(Json mode) {
    switch (mode.size_or(10497)) {
        case 10497:
            return Wrap::repeat;
        case 33071:
            return Wrap::clamp;
        case 33648:
            return Wrap::mirror;
        default:
            mode.fail("{} is not a wrapping mode", mode.size());
    }
}

std::pair<Filter, MipFilter> filters_of(Json filter) {
    switch (filter.size_or(9987)) {
        case 9728:
            return {Filter::nearest, MipFilter::off};
        case 9729:
            return {Filter::linear, MipFilter::off};
        case 9984:
            return {Filter::nearest, MipFilter::nearest};
        case 9985:
            return {Filter::linear, MipFilter::nearest};
        case 9986:
            return {Filter::nearest, MipFilter::linear};
        case 9987:
            return {Filter::linear, MipFilter::linear};
        default:
            filter.fail("{} is not a filter", filter.size());
    }
}

Sampler read_sampler(Json json) {
    const auto [minify, mip] = filters_of(json["minFilter"]);
    return {wrap_of(json["wrapS"]), wrap_of(json["wrapT"]), filters_of(json["magFilter"]).first, minify, mip};
}

Texture read_texture(const Document& document, Json info) {
    Texture texture;
    if (!info) return texture;
    texture.image = document.textures.index(info["index"]);
    if (const Json sampler = document.textures[texture.image]["sampler"]) {
        texture.sampler = read_sampler(document.samplers.follow(sampler));
    }
    const Json transform = info.extension("KHR_texture_transform");
    const Json uv_set = transform["texCoord"] ? transform["texCoord"] : info["texCoord"];
    if (uv_set.size_or(0) > UINT8_MAX) uv_set.fail("is {}, above the limit of {}", uv_set.size(), UINT8_MAX);
    texture.uv_set = static_cast<int>(uv_set.size_or(0));
    set(texture.scale, transform["scale"]);
    set(texture.rotation, transform["rotation"]);
    set(texture.offset, transform["offset"]);
    return texture;
}

// Each function below reads one group of properties into a material that starts from glTF's defaults.

void read_metallic_roughness(const Document& document, Json json, Material& material) {
    set(material.base_color, json["baseColorFactor"]);
    set(material.metallic, json["metallicFactor"]);
    set(material.roughness, json["roughnessFactor"]);
    material.base_color_texture = read_texture(document, json["baseColorTexture"]);
    material.metallic_roughness_texture = read_texture(document, json["metallicRoughnessTexture"]);
}

void read_specular_glossiness(const Document& document, Json json, Material& material) {
    material.workflow = Workflow::specular_glossiness;
    set(material.base_color, json["diffuseFactor"]);
    set(material.specular, json["specularFactor"]);
    set(material.glossiness, json["glossinessFactor"]);
    material.base_color_texture = read_texture(document, json["diffuseTexture"]);
    material.specular_glossiness_texture = read_texture(document, json["specularGlossinessTexture"]);
}

/// Its other properties are only for renderers that lack the extension.
void read_unlit(const Document& document, Json json, Material& material) {
    material.workflow = Workflow::unlit;
    set(material.base_color, json["baseColorFactor"]);
    material.base_color_texture = read_texture(document, json["baseColorTexture"]);
}

void read_surface_detail(const Document& document, Json json, Material& material) {
    material.normal_texture = read_texture(document, json["normalTexture"]);
    set(material.normal_scale, json["normalTexture"]["scale"]);
    material.occlusion_texture = read_texture(document, json["occlusionTexture"]);
    set(material.occlusion_strength, json["occlusionTexture"]["strength"]);
}

void read_emission(const Document& document, Json json, Material& material) {
    float strength = 1;
    set(strength, json.extension("KHR_materials_emissive_strength")["emissiveStrength"]);
    material.emission = json["emissiveFactor"].vector_or(material.emission) * strength;
    material.emission_texture = read_texture(document, json["emissiveTexture"]);
}

/// The members of one extension, which may be absent.
class Extension {
public:
    Extension(const Document& document, Json material, std::string_view name)
        : document_(document), json_(material.extension(name)) {}

    template <class Factor>
    const Extension& factor(std::string_view key, Factor& value) const {
        set(value, json_[key]);
        return *this;
    }
    const Extension& texture(std::string_view key, Texture& value) const {
        value = read_texture(document_, json_[key]);
        return *this;
    }

private:
    const Document& document_;
    Json json_;
};

void read_dielectric(const Document& document, Json json, Material& material) {
    Extension(document, json, "KHR_materials_ior").factor("ior", material.ior);
    Extension(document, json, "KHR_materials_specular")
        .factor("specularFactor", material.specular_strength)
        .texture("specularTexture", material.specular_strength_texture)
        .factor("specularColorFactor", material.specular_color)
        .texture("specularColorTexture", material.specular_color_texture);
    Extension(document, json, "KHR_materials_transmission")
        .factor("transmissionFactor", material.transmission)
        .texture("transmissionTexture", material.transmission_texture);
    Extension(document, json, "KHR_materials_volume")
        .factor("thicknessFactor", material.thickness)
        .texture("thicknessTexture", material.thickness_texture)
        .factor("attenuationColor", material.attenuation_color)
        .factor("attenuationDistance", material.attenuation_distance);
    Extension(document, json, "KHR_materials_dispersion").factor("dispersion", material.dispersion);
    Extension(document, json, "KHR_materials_diffuse_transmission")
        .factor("diffuseTransmissionFactor", material.diffuse_transmission)
        .texture("diffuseTransmissionTexture", material.diffuse_transmission_texture)
        .factor("diffuseTransmissionColorFactor", material.diffuse_transmission_color)
        .texture("diffuseTransmissionColorTexture", material.diffuse_transmission_color_texture);
}

void read_layers(const Document& document, Json json, Material& material) {
    Extension(document, json, "KHR_materials_clearcoat")
        .factor("clearcoatFactor", material.clearcoat)
        .texture("clearcoatTexture", material.clearcoat_texture)
        .factor("clearcoatRoughnessFactor", material.clearcoat_roughness)
        .texture("clearcoatRoughnessTexture", material.clearcoat_roughness_texture)
        .texture("clearcoatNormalTexture", material.clearcoat_normal_texture);
    set(material.clearcoat_normal_scale, json.extension("KHR_materials_clearcoat")["clearcoatNormalTexture"]["scale"]);
    Extension(document, json, "KHR_materials_sheen")
        .factor("sheenColorFactor", material.sheen_color)
        .texture("sheenColorTexture", material.sheen_color_texture)
        .factor("sheenRoughnessFactor", material.sheen_roughness)
        .texture("sheenRoughnessTexture", material.sheen_roughness_texture);
    Extension(document, json, "KHR_materials_iridescence")
        .factor("iridescenceFactor", material.iridescence)
        .texture("iridescenceTexture", material.iridescence_texture)
        .factor("iridescenceIor", material.iridescence_ior)
        .factor("iridescenceThicknessMaximum", material.iridescence_thickness)
        .factor("iridescenceThicknessMinimum", material.iridescence_thickness_min)
        .texture("iridescenceThicknessTexture", material.iridescence_thickness_texture);
    Extension(document, json, "KHR_materials_anisotropy")
        .factor("anisotropyStrength", material.anisotropy)
        .factor("anisotropyRotation", material.anisotropy_rotation)
        .texture("anisotropyTexture", material.anisotropy_texture);
}

void read_coverage(Json json, Material& material) {
    if (const Json mode = json["alphaMode"]) {
        material.alpha_mode = mode.choice<AlphaMode>(
            {{"OPAQUE", AlphaMode::opaque}, {"MASK", AlphaMode::mask}, {"BLEND", AlphaMode::blend}});
    }
    set(material.alpha_cutoff, json["alphaCutoff"]);
    material.double_sided = json["doubleSided"].flag_or_false();
}

}  // namespace

Material default_material() {
    return {.base_color = {1, 1, 1, 1}, .metallic = 1, .roughness = 1, .double_sided = false};
}

Material read_material(const Document& document, Json json) {
    Material material = default_material();
    material.name = json["name"].text_or_empty();
    read_coverage(json, material);
    if (json.extension("KHR_materials_unlit")) {
        read_unlit(document, json["pbrMetallicRoughness"], material);
        return material;
    }
    if (const Json specular_glossiness = json.extension("KHR_materials_pbrSpecularGlossiness")) {
        read_specular_glossiness(document, specular_glossiness, material);
    } else {
        read_metallic_roughness(document, json["pbrMetallicRoughness"], material);
        read_dielectric(document, json, material);
        read_layers(document, json, material);
    }
    read_surface_detail(document, json, material);
    read_emission(document, json, material);
    return material;
}

}  // namespace tondo::gltf
