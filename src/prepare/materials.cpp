#include "prepare/materials.hpp"

#include "base/fail.hpp"
#include "glsl/reflectance.hpp"
#include "image/decode.hpp"
#include "prepare/material_factors.hpp"

namespace tondo {
namespace {

CustomReflectance compile_reflectance(const Material& material) {
    glsl::ReflectanceFunction function(material.reflectance);
    for (const auto& [name, numbers] : material.reflectance_uniforms) {
        if (!function.set_uniform(name, numbers))
            fail("{}: there is no uniform called '{}'", material.reflectance.name, name);
    }
    return function;
}

bool are_read_alike(Texture a, const Texture& b) {
    a.image = b.image;
    return a == b;
}

}  // namespace

const Material& material_of(const Scene& scene, int index) {
    static const Material plain;
    return index == none ? plain : scene.materials[index];
}

Materials::Materials(const Scene& scene, std::span<const int> used) { lay_out(scene, used); }

void Materials::update(const Scene& scene, std::span<const int> used, std::span<const int> changed_images) {
    earlier_stacks_ = std::exchange(stacks_, {});
    for (const int image : changed_images) {
        images_.erase(image);
        std::erase_if(earlier_stacks_,
                      [&](const auto& entry) { return std::ranges::count(entry.first.images, image); });
    }
    for (auto& [index, use] : images_) use.destinations.clear();
    entries_.clear();
    lay_out(scene, used);
    earlier_stacks_.clear();
}

bool Materials::has_all(std::span<const int> used) const {
    return std::ranges::all_of(used, [&](int material) { return entries_.contains(material); });
}

void Materials::lay_out(const Scene& scene, std::span<const int> used) {
    for (const int index : used) {
        const auto [place, is_new] = entries_.try_emplace(index);
        if (!is_new) continue;
        const Material& material = material_of(scene, index);
        Entry& entry = place->second;
        for (const std::vector<Map>& family : families_of(material)) add_lookups(scene, material, family, entry);
        entry.data = factors_of(material);
        entry.data.lookups = entry.lookups;
        if (entry.data.features.has(Feature::custom)) {
            entry.data.custom = &(entry.custom = compile_reflectance(material));
            entry.data.custom_order = index;
        }
        entry.alpha_image = material.base_color_texture.image;
    }
}

Materials::ImageUse& Materials::use_of(const Scene& scene, int image) {
    const auto [place, is_new] = images_.try_emplace(image);
    const TextureImage& source = scene.images[image];
    if (is_new && source.encoded.bytes.empty()) {
        place->second.size = source.pixels.size;
    } else if (is_new) {
        const ImageHeader header = within(source.name, [&] { return read_image_header(source.encoded.bytes); });
        place->second = {.size = header.size, .decode_cost = header.decode_cost, .may_have_alpha = header.has_alpha};
    }
    return place->second;
}

void Materials::add_lookups(const Scene& scene, const Material& material, std::span<const Map> maps, Entry& entry) {
    const auto use = [&](Map map) -> const ImageUse& { return use_of(scene, texture_of(material, map).image); };
    std::vector<std::vector<Map>> groups;
    for (const Map map : maps) {
        const Texture& texture = texture_of(material, map);
        if (!texture) continue;
        if (texture.uv_set >= max_uv_sets) {
            fail("material \"{}\" reads UV set {}, but only the first {} can be used", material.name, texture.uv_set,
                 max_uv_sets);
        }
        const Size size = use(map).size;
        const auto fellows = std::ranges::find_if(groups, [&](const std::vector<Map>& group) {
            return use(group[0]).size == size && are_read_alike(texture_of(material, group[0]), texture);
        });
        (fellows == groups.end() ? groups.emplace_back() : *fellows).push_back(map);
    }

    // An image that is paired with many others would be copied beside each. After a few, it stands alone.
    constexpr std::size_t most_copies = 3;
    const auto is_overused = [&](Map map) { return use(map).destinations.size() >= most_copies; };
    for (const std::vector<Map>& group : groups) {
        if (stacks_.contains(recipe_for(material, group)) || std::ranges::none_of(group, is_overused)) {
            entry.lookups.push_back(make_lookup(material, group));
        } else {
            for (const Map& map : group) entry.lookups.push_back(make_lookup(material, {&map, 1}));
        }
    }
}

Materials::Recipe Materials::recipe_for(const Material& material, std::span<const Map> maps) {
    const Sampler& sampler = texture_of(material, maps[0]).sampler;
    Recipe recipe{.repeats_u = sampler.wrap_u == Wrap::repeat, .repeats_v = sampler.wrap_v == Wrap::repeat};
    recipe.images.fill(none);
    for (const Map map : maps) recipe.images[static_cast<std::size_t>(map)] = texture_of(material, map).image;
    return recipe;
}

Lookup Materials::make_lookup(const Material& material, std::span<const Map> maps) {
    const Texture& texture = texture_of(material, maps[0]);
    const float cosine = std::cos(texture.rotation);
    const float sine = std::sin(texture.rotation);
    Lookup lookup{.uv_set = texture.uv_set,
                  .is_transformed = texture.scale != Vec2f{1, 1} || texture.rotation != 0 || texture.offset != Vec2f{},
                  .u_axis = Vec2f{cosine, -sine} * texture.scale.x,
                  .v_axis = Vec2f{sine, cosine} * texture.scale.y,
                  .offset = texture.offset};
    for (const Map map : maps) lookup.maps |= bit_of(map);

    const Recipe recipe = recipe_for(material, maps);
    std::unique_ptr<Stack>& stack = stacks_[recipe];
    if (!stack) {
        const bool has_data = std::ranges::any_of(maps, is_data);
        const TexelWords with_data = lookup.has(Map::base_color) ? TexelWords::color_and_data : TexelWords::data;
        auto earlier = earlier_stacks_.extract(recipe);
        stack = earlier ? std::move(earlier.mapped())
                        : std::make_unique<Stack>(
                              StackStorage(images_.at(texture.image).size, has_data ? with_data : TexelWords::color,
                                           recipe.repeats_u, recipe.repeats_v),
                              static_cast<int>(maps.size()));
        for (const Map map : maps)
            images_.at(texture_of(material, map).image).destinations.emplace_back(stack.get(), map);
    }
    lookup.stack = stack->storage.view(texture.sampler);
    return lookup;
}

void Materials::decode(const TextureImage& image, ImageUse& use) {
    const auto take_row = [&](int y, std::span<const std::uint8_t> rgba) {
        for (const auto& [stack, map] : use.destinations) {
            stack->storage.write_row(map, y, rgba);
            if (map != Map::base_color || !use.may_have_alpha) continue;
            for (std::size_t alpha = 3; alpha < rgba.size() && use.is_opaque; alpha += 4)
                use.is_opaque = rgba[alpha] == 255;
        }
    };
    if (image.encoded.bytes.empty()) {
        const std::size_t row_bytes = std::size_t{4} * use.size.width;
        for (int y = 0; y < use.size.height; ++y) take_row(y, {image.pixels.at(0, y), row_bytes});
    } else {
        within(image.name, [&] { decode_rows(image.encoded.bytes, take_row); });
    }
    for (const auto& [stack, map] : use.destinations) {
        if (--stack->missing_maps == 0) stack->storage.finish();
    }
}

std::vector<Materials::Job> Materials::decoding_jobs(const Scene& scene) {
    std::vector<Job> jobs;
    jobs.reserve(images_.size());
    for (auto& [index, use] : images_) {
        std::erase_if(use.destinations, [](const auto& destination) { return destination.first->missing_maps == 0; });
        if (use.destinations.empty()) continue;
        jobs.push_back({use.decode_cost, [&image = scene.images[index], &use] { decode(image, use); }});
    }
    return jobs;
}

bool Materials::is_opaque(int material) const {
    const Entry& entry = entries_.at(material);
    return entry.data.base_color.w >= 1 && (entry.alpha_image == none || images_.at(entry.alpha_image).is_opaque);
}

}  // namespace tondo
