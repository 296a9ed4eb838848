#pragma once

#include <cstdint>
#include <string>

#include "tondo/image.hpp"
#include "tondo/vector.hpp"

namespace tondo {

/// Stands in for an index that names nothing.
inline constexpr int none = -1;

/// A picture for textures: a PNG, JPEG or WebP file, decoded when a render first needs it, or else pixels.
struct TextureImage {
    std::string name;  ///< For messages: the file, and the place in it.
    SharedBytes encoded;
    Image<std::uint8_t> pixels;  ///< RGBA. Used when `encoded` is empty.
};

enum class Wrap : std::uint8_t { repeat, clamp, mirror };
enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { off, nearest, linear };

struct Sampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    bool operator==(const Sampler&) const = default;
};

/// How a material reads an image. (0, 0) is the image's top left corner.
struct Texture {
    int image = none;  ///< Index into `Scene::images`.
    Sampler sampler;
    int uv_set = 0;
    // Coordinates are scaled, then rotated, then offset, as in KHR_texture_transform.
    Vec2f scale{1, 1};
    float rotation = 0;  ///< Radians.
    Vec2f offset{0, 0};

    explicit operator bool() const { return image != none; }
    bool operator==(const Texture&) const = default;
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

enum class Workflow : std::uint8_t {
    metallic_roughness,
    specular_glossiness,  ///< `base_color` is the diffuse colour; `metallic` and `roughness` are unused.
    unlit,                ///< `base_color` is the radiance.
};

/// glTF's material model. Colours are linear, and each texture multiplies its factor. The defaults are a light grey
/// plastic, for files that name no material.
struct Material {
    std::string name;
    Workflow workflow = Workflow::metallic_roughness;

    Vec4f base_color{0.8F, 0.8F, 0.8F, 1};
    Texture base_color_texture;  ///< sRGB, and alpha.

    float metallic = 0;
    float roughness = 0.5F;
    Texture metallic_roughness_texture;  ///< Roughness in green, metallic in blue.

    Vec3f specular{1, 1, 1};  ///< Reflectance at normal incidence, in the specular-glossiness workflow.
    float glossiness = 1;
    Texture specular_glossiness_texture;  ///< sRGB specular, and glossiness in alpha.

    Texture normal_texture;  ///< Tangent space, with +Y up the image.
    float normal_scale = 1;

    Texture occlusion_texture;  ///< In red.
    float occlusion_strength = 1;

    Vec3f emission{0, 0, 0};   ///< Radiance; may exceed 1.
    Texture emission_texture;  ///< sRGB.

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = true;
};

/// Calls `visit` with each texture of `material`, set or not.
template <class MaterialType, class Visit>
void for_each_texture(MaterialType& material, const Visit& visit) {
    visit(material.base_color_texture);
    visit(material.metallic_roughness_texture);
    visit(material.specular_glossiness_texture);
    visit(material.normal_texture);
    visit(material.occlusion_texture);
    visit(material.emission_texture);
}

}  // namespace tondo
