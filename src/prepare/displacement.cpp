#include "prepare/displacement.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "image/channels.hpp"
#include "prepare/materials.hpp"
#include "prepare/spatial_order.hpp"
#include "scene/normals.hpp"
#include "scene/subdivide.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

/// The first channel, with all the bits that the file has.
Image<float> read_heights(const TextureImage& image) {
    if (image.encoded.bytes.empty()) {
        Image<float> heights(image.pixels.size, 1);
        for (std::size_t texel = 0; texel < heights.values.size(); ++texel)
            heights.values[texel] = to_float(image.pixels.values[4 * texel]) / 255;
        return heights;
    }
    Channels channels = within(image.name, [&] { return decode_channels(image.encoded.bytes); });
    const char* const name = channels.planes.contains("R") ? "R" : "Y";
    if (!channels.planes.contains(name)) fail("{}: a displacement map needs a channel called R or Y", image.name);
    Image<float> heights;
    heights.values = std::move(channels.planes[name]);
    heights.reshape(channels.size, 1);
    return heights;
}

/// A primitive's displacement map, if it has one.
class HeightField {
public:
    HeightField(const Material& material, const Primitive& primitive, const std::map<int, Image<float>>& images)
        : material_(material), primitive_(primitive) {
        const Texture& texture = material.displacement_texture;
        const bool has_uvs =
            std::cmp_less(texture.uv_set, primitive.uv_sets.size()) && !primitive.uv_sets[texture.uv_set].empty();
        if (images.contains(texture.image) && has_uvs && primitive.topology == Topology::triangles)
            heights_ = &images.at(texture.image);
    }

    explicit operator bool() const { return heights_ != nullptr; }

    /// With texel centres at whole numbers.
    Vec2f texel_at(std::uint32_t vertex) const {
        const Texture& texture = material_.displacement_texture;
        const Vec2f uv = primitive_.uv_sets[texture.uv_set][vertex] * texture.scale;
        const Vec2f turn{std::cos(texture.rotation), std::sin(texture.rotation)};
        const Vec2f moved = Vec2f{turn.x * uv.x + turn.y * uv.y, turn.x * uv.y - turn.y * uv.x} + texture.offset;
        return moved * Vec2f{to_float(heights_->size.width), to_float(heights_->size.height)} - 0.5F;
    }

    float height_at(std::uint32_t vertex) const {
        if (heights_ == nullptr) return 0;
        const auto [width, height] = heights_->size;
        const Sampler& sampler = material_.displacement_texture.sampler;
        const auto texel = [&](float x, float y) {
            const auto index = [](float place, int count, Wrap wrap) {
                return min(to_int(detail::wrap((place + 0.5F) / to_float(count), wrap) * to_float(count)), count - 1);
            };
            return *heights_->at(index(x, width, sampler.wrap_u), index(y, height, sampler.wrap_v));
        };
        const auto [x, y] = texel_at(vertex);
        const auto in_row = [&](float row) {
            return mix(texel(floor(x), row), texel(floor(x) + 1, row), x - floor(x));
        };
        const float value = mix(in_row(floor(y)), in_row(floor(y) + 1), y - floor(y));
        return std::isfinite(value) ? (value - material_.displacement_level) * material_.displacement_scale : 0;
    }

private:
    const Material& material_;
    const Primitive& primitive_;
    const Image<float>* heights_ = nullptr;
};

float choose_edge_length(const Mesh& mesh, std::span<const HeightField> fields, int most_triangles) {
    double area = 0;
    double perimeters = 0;
    double texel = Bounds::infinity;
    Bounds bounds;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const Primitive& primitive = mesh.primitives[index];
        bounds.add(finite_bounds(primitive.positions));
        double own_area = 0;
        double texels = 0;
        for_each_triangle(primitive, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d& normal) {
            own_area += length(normal) / 2;
            perimeters += length(primitive.positions[a] - primitive.positions[b]) +
                          length(primitive.positions[a] - primitive.positions[c]);
            if (!fields[index]) return;
            const Vec2f u = fields[index].texel_at(b) - fields[index].texel_at(a);
            const Vec2f v = fields[index].texel_at(c) - fields[index].texel_at(a);
            texels += std::abs(u.x * v.y - u.y * v.x) / 2;
        });
        area += own_area;
        if (texels > 0) texel = std::min(texel, std::sqrt(own_area / texels));
    }
    // Cutting leaves triangles of about a sixth of the longest edge squared, and floats must be able to halve an edge.
    const double finest = 1e-5 * std::max(length(bounds.low), length(bounds.high));
    return static_cast<float>(
        std::max({std::min(texel, length(bounds.size()) / 64), std::sqrt(6 * area / most_triangles),
                  4 * perimeters / most_triangles, finest}));
}

void displace(Mesh& mesh, std::span<const HeightField> fields, int most_triangles) {
    const float longest = choose_edge_length(mesh, fields, most_triangles);
    std::vector<Vec3f> places;
    std::vector<Vec3f> shifts;
    for (std::size_t index = 0; index < fields.size(); ++index) {
        Primitive& primitive = mesh.primitives[index];
        primitive.exact = {};
        if (fields[index] && primitive.normals.empty()) make_normals(primitive, weld(primitive.positions));
        if (primitive.topology == Topology::triangles) subdivide(primitive, longest);
        places.insert(places.end(), primitive.positions.begin(), primitive.positions.end());
        for (std::uint32_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
            shifts.push_back(fields[index] ? normalize(primitive.normals[vertex]) * fields[index].height_at(vertex)
                                           : Vec3f{});
        }
    }

    const std::vector<std::uint32_t> firsts = weld(places);
    std::vector<Vec4f> sums(places.size());
    for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
        sums[firsts[vertex]] = sums[firsts[vertex]] + Vec4f{shifts[vertex].x, shifts[vertex].y, shifts[vertex].z, 1};
    }
    for (std::size_t vertex = 0, index = 0; index < fields.size(); ++index) {
        Primitive& primitive = mesh.primitives[index];
        // Only vertices that share their normals too are smoothed together, so creases stay.
        const std::vector<std::uint32_t> smooth = weld(primitive.positions, primitive.normals);
        for (Vec3f& position : primitive.positions) {
            const Vec4f& sum = sums[firsts[vertex++]];
            position = position + sum.xyz() / sum.w;
        }
        if (fields[index]) make_normals(primitive, smooth);
    }
}

}  // namespace

void displace_meshes(Scene& scene, int most_triangles) {
    std::map<int, Image<float>> images;
    for (const Material& material : scene.materials) {
        const int image = material.displacement_texture.image;
        if (image != none && !images.contains(image)) images[image] = read_heights(scene.images[image]);
    }
    if (images.empty()) return;
    parallel_for(scene.meshes.size(), [&](std::size_t index) {
        Mesh& mesh = scene.meshes[index];
        std::vector<HeightField> fields;
        for (const Primitive& primitive : mesh.primitives)
            fields.emplace_back(material_of(scene, primitive.material), primitive, images);
        if (std::ranges::any_of(fields, &HeightField::operator bool)) displace(mesh, fields, most_triangles);
    });
}

}  // namespace tondo
