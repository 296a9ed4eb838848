#pragma once

// Materials as MTL, FBX and DAE describe them, with a diffuse and a specular colour and a map for each property.

#include <array>
#include <optional>
#include <string>

#include "formats/model_images.hpp"

namespace tondo {

struct ClassicMap {
    std::string file;  ///< Empty if there is no such map.
    Texture texture;   ///< All but its image.
    float strength = 1;
};

/// A `bump` map holds either heights or normals.
enum class MapRole : std::uint8_t { diffuse, opacity, emission, bump, roughness, metallic, occlusion, count };

struct ClassicFactors {
    Vec3f diffuse{0.8F, 0.8F, 0.8F};
    Vec3f specular{0.5F, 0.5F, 0.5F};
    Vec3f emission{0, 0, 0};
    float shininess = 30;  ///< Blinn and Phong's exponent.
    float opacity = 1;
    float ior = 1.5F;
    bool tints_map = false;  ///< Whether `diffuse` multiplies its map, which otherwise replaces it.
    bool is_mirror = false;
    bool is_glass = false;
    std::optional<float> roughness, metallic;  ///< They replace what the colours and the exponent suggest.
    float sheen = 0;
    float clearcoat = 0;
    float clearcoat_roughness = 0;
};

struct ClassicMaterial {
    std::string name;
    ClassicFactors factors;
    std::array<ClassicMap, static_cast<std::size_t>(MapRole::count)> maps;

    ClassicMap& map(MapRole role) { return maps[static_cast<std::size_t>(role)]; }
    const ClassicMap& map(MapRole role) const { return maps[static_cast<std::size_t>(role)]; }
};

/// The nearest physically based material. Its maps are added to `images`.
Material physical_material(const ClassicMaterial& classic, ModelImages& images);

}  // namespace tondo
