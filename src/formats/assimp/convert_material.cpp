#include <algorithm>

#include "formats/assimp/convert.hpp"
#include "formats/uv.hpp"

namespace tondo::assimp {
namespace {

/// Assimp's keys are a name, and the type and index of a texture.
class Properties {
public:
    explicit Properties(const aiMaterial& material) : material_(&material) {}

    template <class Floats>
    std::optional<Floats> find(const char* key, unsigned type, unsigned index) const {
        Floats value{};
        unsigned count = sizeof value / sizeof(float);  // NOLINT(bugprone-sizeof-expression): it may be one float
        const aiReturn result =
            library().aiGetMaterialFloatArray(material_, key, type, index, reinterpret_cast<float*>(&value), &count);
        return result == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
    }

    int integer(const char* key, unsigned type, unsigned index) const {
        int value = 0;
        library().aiGetMaterialIntegerArray(material_, key, type, index, &value, nullptr);
        return value;
    }

    std::string text(const char* key, unsigned type, unsigned index) const {
        aiString value;
        library().aiGetMaterialString(material_, key, type, index, &value);
        return text_of(value);
    }

private:
    const aiMaterial* material_;
};

Wrap wrap_of_mode(int mode) {
    return mode == aiTextureMapMode_Wrap ? Wrap::repeat : mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::clamp;
}

/// The first of `types` that the material has.
ClassicMap first_map(const Properties& properties, std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
        ClassicMap map{properties.text(AI_MATKEY_TEXTURE(type, 0))};
        if (map.file.empty()) continue;
        map.texture.uv_set = std::max(properties.integer(AI_MATKEY_UVWSRC(type, 0)), 0);
        map.texture.sampler.wrap_u = wrap_of_mode(properties.integer(AI_MATKEY_MAPPINGMODE_U(type, 0)));
        map.texture.sampler.wrap_v = wrap_of_mode(properties.integer(AI_MATKEY_MAPPINGMODE_V(type, 0)));
        if (const auto placing = properties.find<Vec4f>(AI_MATKEY_UVTRANSFORM(type, 0))) {
            place_from_bottom(map.texture, {placing->z, placing->w}, {placing->x, placing->y});
        }
        return map;
    }
    return {};
}

}  // namespace

ClassicMaterial convert_material(const aiMaterial& source) {
    const Properties properties(source);
    ClassicMaterial material{properties.text(AI_MATKEY_NAME)};
    ClassicFactors& factors = material.factors;
    factors.diffuse = properties.find<Vec3f>(AI_MATKEY_COLOR_DIFFUSE).value_or(factors.diffuse);
    factors.diffuse = properties.find<Vec3f>(AI_MATKEY_BASE_COLOR).value_or(factors.diffuse);
    factors.specular = properties.find<Vec3f>(AI_MATKEY_COLOR_SPECULAR).value_or(factors.specular);
    factors.emission = properties.find<Vec3f>(AI_MATKEY_COLOR_EMISSIVE).value_or(factors.emission);
    factors.shininess = properties.find<float>(AI_MATKEY_SHININESS).value_or(factors.shininess);
    factors.roughness = properties.find<float>(AI_MATKEY_ROUGHNESS_FACTOR);
    factors.metallic = properties.find<float>(AI_MATKEY_METALLIC_FACTOR);
    // Exporters disagree on which end of DAE's transparency is clear, and nobody exports what cannot be seen.
    if (const float opacity = properties.find<float>(AI_MATKEY_OPACITY).value_or(1); opacity > 0)
        factors.opacity = opacity;
    if (properties.integer(AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud) factors.specular = {};

    material.map(MapRole::diffuse) = first_map(properties, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    material.map(MapRole::opacity) = first_map(properties, {aiTextureType_OPACITY});
    material.map(MapRole::emission) = first_map(properties, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    material.map(MapRole::bump) =
        first_map(properties, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
    material.map(MapRole::roughness) = first_map(properties, {aiTextureType_DIFFUSE_ROUGHNESS});
    material.map(MapRole::metallic) = first_map(properties, {aiTextureType_METALNESS});
    material.map(MapRole::occlusion) = first_map(properties, {aiTextureType_AMBIENT_OCCLUSION});
    if (!material.map(MapRole::emission).file.empty()) factors.emission = {1, 1, 1};
    return material;
}

}  // namespace tondo::assimp
