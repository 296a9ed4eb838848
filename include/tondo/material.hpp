#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tondo/image.hpp"
#include "tondo/shader.hpp"
#include "tondo/vector.hpp"

namespace tondo {

/// Stands in for an index that names nothing.
inline constexpr int none = -1;

/// A picture for textures: an image file, decoded when a render first needs it, or else pixels.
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
    clay,                 ///< An even grey. Only the alpha, the normal map and the occlusion map are used.
};

/// The frame of a normal map's vectors: the surface's, with +Y up the image, or the mesh's.
enum class NormalSpace : std::uint8_t { tangent, object };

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

    Texture normal_texture;
    NormalSpace normal_space = NormalSpace::tangent;
    float normal_scale = 1;  ///< Only in tangent space.

    Texture occlusion_texture;  ///< In red.
    float occlusion_strength = 1;

    Vec3f emission{0, 0, 0};   ///< Radiance; may exceed 1.
    Texture emission_texture;  ///< sRGB.

    // The rest follow glTF's KHR_materials extensions of these names.

    float ior = 1.5F;
    float specular_strength = 1;
    Texture specular_strength_texture;  ///< In alpha.
    Vec3f specular_color{1, 1, 1};
    Texture specular_color_texture;  ///< sRGB.

    float transmission = 0;
    Texture transmission_texture;  ///< In red.
    /// Above 0, the mesh encloses a volume, which refracts. The rasteriser takes it for the depth of that volume, in
    /// the mesh's own unit.
    float thickness = 0;
    Texture thickness_texture;         ///< In green.
    Vec3f attenuation_color{1, 1, 1};  ///< What white becomes in the volume,
    float attenuation_distance = 0;    ///< over this distance in the world. 0 is no absorption.
    float dispersion = 0;              ///< 20 over the Abbe number.

    float diffuse_transmission = 0;
    Texture diffuse_transmission_texture;  ///< In alpha.
    Vec3f diffuse_transmission_color{1, 1, 1};
    Texture diffuse_transmission_color_texture;  ///< sRGB.

    float clearcoat = 0;
    Texture clearcoat_texture;  ///< In red.
    float clearcoat_roughness = 0;
    Texture clearcoat_roughness_texture;  ///< In green.
    Texture clearcoat_normal_texture;
    float clearcoat_normal_scale = 1;

    Vec3f sheen_color{0, 0, 0};
    Texture sheen_color_texture;  ///< sRGB.
    float sheen_roughness = 0;
    Texture sheen_roughness_texture;  ///< In alpha.

    float iridescence = 0;
    Texture iridescence_texture;  ///< In red.
    float iridescence_ior = 1.3F;
    float iridescence_thickness = 400;      ///< In nanometres, where the texture is 1,
    float iridescence_thickness_min = 100;  ///< and where it is 0.
    Texture iridescence_thickness_texture;  ///< In green.

    float anisotropy = 0;
    float anisotropy_rotation = 0;  ///< Radians, counter-clockwise from the tangent.
    Texture anisotropy_texture;     ///< A direction in red and green, and the strength in blue.

    /// The share of the diffuse light that scatters inside the mesh, which must be closed, before it comes out.
    float subsurface = 0;
    Vec3f subsurface_radius{0.1F, 0.1F, 0.1F};  ///< The mean free path of each colour, in the world's unit.

    /// Moves the surface along its normal by `displacement_scale` times how far the red channel is above
    /// `displacement_level`, in the mesh's own unit. The image may also be a 16-bit PNG, HDR or EXR.
    Texture displacement_texture;
    float displacement_scale = 0.1F;
    float displacement_level = 0;

    /// If it has text, it replaces every lobe. See docs/shaders.md.
    ShaderSource reflectance;
    std::map<std::string, std::vector<double>> reflectance_uniforms;

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = true;
};

/// Calls `visit` with each texture of `material`, set or not.
template <class MaterialType, class Visit>
void for_each_texture(MaterialType& material, const Visit& visit) {
    for (auto* const texture : {&material.base_color_texture,
                                &material.metallic_roughness_texture,
                                &material.specular_glossiness_texture,
                                &material.normal_texture,
                                &material.occlusion_texture,
                                &material.emission_texture,
                                &material.specular_strength_texture,
                                &material.specular_color_texture,
                                &material.transmission_texture,
                                &material.thickness_texture,
                                &material.diffuse_transmission_texture,
                                &material.diffuse_transmission_color_texture,
                                &material.clearcoat_texture,
                                &material.clearcoat_roughness_texture,
                                &material.clearcoat_normal_texture,
                                &material.sheen_color_texture,
                                &material.sheen_roughness_texture,
                                &material.iridescence_texture,
                                &material.iridescence_thickness_texture,
                                &material.anisotropy_texture,
                                &material.displacement_texture}) {
        visit(*texture);
    }
}

}  // namespace tondo
