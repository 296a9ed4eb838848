#include "formats/three_mf/paint.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "formats/vertex_colors.hpp"
#include "math/color.hpp"
#include "math/srgb.hpp"

namespace tondo::three_mf {
namespace {

/// What one group gives one corner.
struct Layer {
    Vec4f color{1, 1, 1, 1};
    Id texture = no_id;
    Vec2f uv{};
    bool multiplies = false;
};

Vec4f blended(const Vec4f& below, const Vec4f& above, bool multiplies) {
    const Vec3f color = multiplies ? below.xyz() * above.xyz() : below.xyz() + (above.xyz() - below.xyz()) * above.w;
    return {color.x, color.y, color.z, below.w};
}

/// Stacks the layers, of which those with a texture show `pictures` in turn.
Image<std::uint8_t> flatten_layers(std::span<const Layer> layers, std::span<const Image<std::uint8_t>> pictures) {
    const std::vector<float> linear = linear_from_codes(UINT8_MAX);
    Image<std::uint8_t> flat(pictures[0].size, 4);
    for (std::size_t at = 0; at < flat.values.size(); at += 4) {
        Vec4f sum{1, 1, 1, 1};
        auto picture = pictures.begin();
        for (const Layer& layer : layers) {
            Vec4f color = layer.color;
            if (layer.texture != no_id) {
                const std::uint8_t* const texel = &(picture++)->values[at];
                color = {linear[texel[0]], linear[texel[1]], linear[texel[2]], static_cast<float>(texel[3]) / 255};
            }
            sum = blended(sum, color, layer.multiplies);
        }
        for (int channel = 0; channel < 3; ++channel)
            flat.values[at + channel] = static_cast<std::uint8_t>(srgb_level(sum.xyz()[channel]));
        flat.values[at + 3] = UINT8_MAX;
    }
    return flat;
}

class Painter {
public:
    Painter(const Resources& resources, ModelImages& images, Scene& scene)
        : resources_(resources), images_(images), scene_(scene) {}

    /// The one colour of all of an object's triangles, if they have no other.
    std::optional<Vec4f> even_color(const Object& object) {
        std::optional<Vec4f> color;
        for (std::size_t triangle = 0; triangle < std::min(object.paints.size() + 1, object.corners.size() / 3);
             ++triangle) {
            const Paint& paint = paint_of(object, triangle);
            for (const std::uint32_t entry : paint.entries) {
                const Vec4f own = resolve(paint.group, entry);
                if (top_texture() != nullptr || own != color.value_or(own)) return std::nullopt;
                color = own;
            }
        }
        return color;
    }

    std::vector<Primitive> paint_corners(const Object& object, std::span<const Vec3f> positions) {
        std::map<std::pair<int, Id>, Primitive> parts;
        for (std::size_t triangle = 0; triangle < object.corners.size() / 3; ++triangle) {
            const Paint& paint = paint_of(object, triangle);
            Primitive* part = nullptr;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const Vec4f color = resolve(paint.group, paint.entries[corner]);
                const Layer* const top = top_texture();
                if (part == nullptr)
                    part = &parts[top != nullptr ? std::pair(image_of_layers(), top->texture) : std::pair(none, no_id)];
                part->indices.push_back(static_cast<std::uint32_t>(part->positions.size()));
                part->positions.push_back(positions[object.corners[3 * triangle + corner]]);
                if (top == nullptr) {
                    part->colors.push_back(color);
                } else {
                    part->uv_sets.resize(1);
                    part->uv_sets[0].push_back(top->uv);
                    is_approximate_ |= std::ranges::any_of(
                        layers_, [&](const Layer& layer) { return layer.texture != no_id && layer.uv != top->uv; });
                }
            }
        }
        if (is_approximate_) scene_.warnings.emplace_back("layered textures are all placed as the top one is");

        std::vector<Primitive> primitives;
        for (auto& [look, part] : parts) {
            const auto [image, texture] = look;
            Material material = texture != no_id && image == none ? Material() : material_for_colors(part);
            if (image != none) material.base_color_texture = {image, texture_file(texture).sampler};
            part.material = static_cast<int>(scene_.materials.size());
            scene_.materials.push_back(std::move(material));
            primitives.push_back(std::move(part));
        }
        return primitives;
    }

private:
    static const Paint& paint_of(const Object& object, std::size_t triangle) {
        return triangle < object.paints.size() ? object.paints[triangle] : object.paint;
    }

    const PropertyGroup& group_of(Id id) const {
        const auto group = resources_.groups.find(id);
        if (group == resources_.groups.end()) fail("there is no property group {}", id);
        return group->second;
    }

    const TextureFile& texture_file(Id id) const {
        const auto file = resources_.textures.find(id);
        if (file == resources_.textures.end()) fail("there is no texture {}", id);
        return file->second;
    }

    void add_layer(Id id, std::uint32_t entry, bool multiplies) {
        const PropertyGroup& group = group_of(id);
        if (entry >= (group.texture != no_id ? group.uvs.size() : group.colors.size())) {
            fail("property group {} has no entry {}", id, entry);
        }
        if (group.texture != no_id)
            return layers_.push_back({.texture = group.texture, .uv = group.uvs[entry], .multiplies = multiplies});
        Vec4f color = group.colors[entry];
        // An alpha of 0 on a material is a slip, since nobody prints nothing.
        if (layers_.empty() && (!group.is_material || color.w == 0)) color.w = 1;
        layers_.push_back({.color = color, .multiplies = multiplies});
    }

    /// Fills `layers_`, and returns the colour of those without a texture. The first layer multiplies white.
    Vec4f resolve(Id id, std::uint32_t entry) {
        constexpr std::size_t most_layers = 16;
        layers_.clear();
        if (id == no_id) return Material().base_color;
        const PropertyGroup& group = group_of(id);
        if (group.layers.empty()) add_layer(id, entry, true);
        if (group.layers.size() > most_layers) fail("property group {} has more than {} layers", id, most_layers);
        for (std::size_t layer = 0; layer < group.layers.size(); ++layer) {
            if (entry >= group.stacks.size()) fail("property group {} has no entry {}", id, entry);
            const Indices& stack = group.stacks[entry];
            add_layer(group.layers[layer], layer < stack.size() ? stack[layer] : 0,
                      layer == 0 || group.multiplies[layer - 1]);
        }
        Vec4f color{1, 1, 1, layers_[0].color.w};
        for (const Layer& layer : layers_) color = blended(color, layer.color, layer.multiplies);
        return color;
    }

    const Layer* top_texture() const {
        const auto top = std::ranges::find_if(layers_.rbegin(), layers_.rend(),
                                              [](const Layer& layer) { return layer.texture != no_id; });
        return top == layers_.rend() ? nullptr : &*top;
    }

    int image_of_layers() {
        if (layers_.size() == 1) return images_.find(texture_file(layers_[0].texture).path);
        std::vector<int> sources;
        std::string recipe;
        for (const Layer& layer : layers_) {
            if (layer.texture != no_id) sources.push_back(images_.find(texture_file(layer.texture).path));
            const Vec4f& color = layer.color;
            recipe +=
                formatted("{} {} {} {} {} {};", layer.texture, color.x, color.y, color.z, color.w, layer.multiplies);
        }
        return images_.derive(recipe, sources, [&](std::span<const Image<std::uint8_t>> pictures) {
            return flatten_layers(layers_, pictures);
        });
    }

    const Resources& resources_;
    ModelImages& images_;
    Scene& scene_;
    std::vector<Layer> layers_;
    bool is_approximate_ = false;
};

}  // namespace

std::vector<Primitive> painted_primitives(const Resources& resources, Object& object, std::vector<Vec3f> positions,
                                          ModelImages& images, Scene& scene) {
    Painter painter(resources, images, scene);
    const std::optional<Vec4f> color = painter.even_color(object);
    if (!color) return painter.paint_corners(object, positions);

    std::vector<Primitive> primitives(1);
    primitives[0] = {.indices = std::move(object.corners), .positions = std::move(positions)};
    if (*color != Material().base_color) {
        primitives[0].material = static_cast<int>(scene.materials.size());
        scene.materials.push_back(
            {.base_color = *color, .alpha_mode = color->w < 1 ? AlphaMode::blend : AlphaMode::opaque});
    }
    return primitives;
}

}  // namespace tondo::three_mf
