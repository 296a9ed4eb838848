#pragma once

#include "formats/any_format.hpp"
#include "formats/face_sides.hpp"
#include "formats/gltf_file.hpp"
#include "image/decode.hpp"
#include "scene/normals.hpp"
#include "scene/pose.hpp"
#include "support/models.hpp"
#include "support/zip.hpp"

namespace tondo::test {

using testing::_;
using testing::Each;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

/// A file that is only in memory.
inline ModelFile file_named(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
    return {name, SharedBytes::adopt({content.begin(), content.end()}), options};
}

inline const Primitive& first_part(const Scene& scene) { return scene.meshes.at(0).primitives.at(0); }
inline const Material& first_material(const Scene& scene) { return scene.materials.at(first_part(scene).material); }

inline Bounds bounds_at(const Scene& scene, std::optional<double> time = {}) {
    return posed_bounds(scene, pose_scene(scene, time));
}

/// Where each index leads.
inline std::vector<Vec3f> corners_of(const Primitive& primitive) {
    std::vector<Vec3f> corners;
    for (const std::uint32_t index : primitive.indices) corners.push_back(primitive.positions.at(index));
    return corners;
}

inline double area_of(const Primitive& primitive) {
    double area = 0;
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        area += length(area_vector(primitive.positions, &primitive.indices[first])) / 2;
    }
    return area;
}

inline std::vector<std::uint8_t> texels_of(const Scene& scene, const Texture& texture) {
    const TextureImage& image = scene.images.at(texture.image);
    const Image<std::uint8_t> pixels = image.encoded.bytes.empty() ? image.pixels : decode_image(image.encoded.bytes);
    return {pixels.values.begin(), pixels.values.end()};
}

inline auto is_color(float red, float green, float blue, float alpha = 1) {
    return FieldsAre(FloatNear(red, 2e-3F), FloatNear(green, 2e-3F), FloatNear(blue, 2e-3F), FloatNear(alpha, 2e-3F));
}

/// What the sRGB code 128 is in linear light.
inline constexpr float middle_grey = 0.2159F;

}  // namespace tondo::test
