#include "render/scene_file_materials.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "math/angles.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

constexpr Range fraction = Range::between(0, 1);

float get_float(TomlTable& table, std::string_view key, float fallback, const Range& range) {
    return static_cast<float>(table.get<double>(key, fallback, range));
}

Vec2f get_pair(TomlTable& table, std::string_view key, double fallback) {
    const std::vector<double> pair = table.numbers(key, 2, fallback, Range::coordinates());
    return convert<float>(Vec2d{pair[0], pair[1]});
}

/// A factor defaults to white beside a texture, so that the texture shows as it is.
Vec3f get_color(TomlTable& table, std::string_view key, const Texture& texture, const Vec3f& fallback) {
    return table.get(key, Color{texture ? Vec3f{1, 1, 1} : fallback}).rgb;
}

void read_factors(TomlTable& table, Material& material) {
    const Vec3f color = get_color(table, "base_color", material.base_color_texture, material.base_color.xyz());
    const float alpha = get_float(table, "alpha", 1, fraction);
    material.base_color = {color.x, color.y, color.z, alpha};
    material.alpha_mode = table.get("alpha_mode", alpha < 1 ? AlphaMode::blend : AlphaMode::opaque);
    material.alpha_cutoff = get_float(table, "alpha_cutoff", material.alpha_cutoff, fraction);

    const bool is_mapped = static_cast<bool>(material.metallic_roughness_texture);
    material.metallic = get_float(table, "metallic", is_mapped ? 1 : material.metallic, fraction);
    material.roughness = get_float(table, "roughness", is_mapped ? 1 : material.roughness, fraction);
    material.normal_scale = get_float(table, "normal_scale", 1, Range::coordinates());
    material.occlusion_strength = get_float(table, "occlusion_strength", 1, fraction);
    material.emission = get_color(table, "emission", material.emission_texture, {});
    material.emission = material.emission * get_float(table, "emission_strength", 1, Range::amount());
    material.double_sided = table.get("double_sided", true);
    if (table.get("unlit", false)) material.workflow = Workflow::unlit;
}

}  // namespace

MaterialLibrary::MaterialLibrary(TomlTable& root, SceneFile& file) : file_(file) {
    std::optional<TomlTable> materials = root.table("materials");
    if (!materials) return;
    for (const std::string& name : materials->keys()) {
        if (std::optional<TomlTable> table = materials->table(name)) named_[name] = add_material(*table, name);
    }
}

int MaterialLibrary::material_of(TomlTable& placed) {
    if (placed.holds_table("material")) return add_material(placed.table("material").value(), "");
    const std::optional<std::string> name = placed.find<std::string>("material");
    if (!name) return none;
    if (const auto found = named_.find(*name); found != named_.end()) return found->second;

    std::vector<std::string_view> names;
    for (const auto& [known, index] : named_) names.emplace_back(known);
    placed.refuse("material", unknown_word("material", *name, names));
}

int MaterialLibrary::add_material(TomlTable table, const std::string& name) {
    Material material{.name = name};
    material.base_color_texture = read_texture(table, "base_color_texture");
    material.metallic_roughness_texture = read_texture(table, "metallic_roughness_texture");
    material.normal_texture = read_texture(table, "normal_texture");
    material.occlusion_texture = read_texture(table, "occlusion_texture");
    material.emission_texture = read_texture(table, "emission_texture");
    read_factors(table, material);
    table.finish();
    file_.scene.materials.push_back(std::move(material));
    return static_cast<int>(file_.scene.materials.size()) - 1;
}

Texture MaterialLibrary::read_texture(TomlTable& material, std::string_view key) {
    Texture texture;
    std::optional<fs::path> image;
    if (material.holds_table(key)) {
        TomlTable table = material.table(key).value();
        image = table.require<fs::path>("file");
        texture.scale = get_pair(table, "scale", 1);
        texture.rotation = static_cast<float>(to_radians(table.get("rotation", 0.0, Range::coordinates())));
        texture.offset = get_pair(table, "offset", 0);
        texture.sampler.wrap_u = texture.sampler.wrap_v = table.get("wrap", Wrap::repeat);
        texture.sampler.magnify = table.get("filter", Filter::linear);
        texture.uv_set = table.get("uv_set", 0, Range::amount());
        table.finish();
    } else {
        image = material.find<fs::path>(key);
    }
    if (image) material.blaming(key, [&] { texture.image = add_image(*image); });
    return texture;
}

int MaterialLibrary::add_image(const fs::path& name) {
    const fs::path path = file_.path.parent_path() / name;
    const auto index = static_cast<int>(std::ranges::find(file_.textures, path) - file_.textures.begin());
    if (index == std::ssize(file_.textures)) {
        file_.scene.images.push_back({.name = path.string(), .encoded = read_file(path)});
        file_.textures.push_back(path);
    }
    return index;
}

}  // namespace tondo
