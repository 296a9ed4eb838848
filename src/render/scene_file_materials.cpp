#include "render/scene_file_materials.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/loose_paths.hpp"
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
    material.normal_space = table.get("normal_space", material.normal_space);
    material.displacement_scale =
        get_float(table, "displacement_scale", material.displacement_scale, Range::coordinates());
    material.displacement_level = get_float(table, "displacement_level", 0, Range::coordinates());
    material.occlusion_strength = get_float(table, "occlusion_strength", 1, fraction);
    material.emission = get_color(table, "emission", material.emission_texture, {});
    material.emission = material.emission * get_float(table, "emission_strength", 1, Range::amount());
    material.double_sided = table.get("double_sided", true);
    if (table.get("unlit", false)) material.workflow = Workflow::unlit;
}

/// A factor defaults to 1 beside a texture, so that the texture counts as it is.
float get_fraction(TomlTable& table, std::string_view key, const Texture& texture) {
    return get_float(table, key, texture ? 1 : 0, fraction);
}

void read_dielectric(TomlTable& table, Material& material) {
    material.ior = get_float(table, "ior", material.ior, Range::between(1, 10));
    material.specular_strength = get_float(table, "specular", 1, fraction);
    material.specular_color = table.get("specular_color", Color{material.specular_color}).rgb;
    material.transmission = get_fraction(table, "transmission", material.transmission_texture);
    material.thickness = get_float(table, "thickness", material.transmission > 0 ? 1 : 0, Range::amount());
    material.attenuation_color = table.get("attenuation_color", Color{material.attenuation_color}).rgb;
    material.attenuation_distance = get_float(table, "attenuation_distance", 1, Range::above(0));
    material.dispersion = get_float(table, "dispersion", 0, Range::between(0, 20));
    material.diffuse_transmission = get_fraction(table, "diffuse_transmission", material.diffuse_transmission_texture);
    material.diffuse_transmission_color = get_color(
        table, "diffuse_transmission_color", material.diffuse_transmission_color_texture, material.base_color.xyz());
    material.subsurface = get_float(table, "subsurface", 0, fraction);
    const std::vector<double> radius =
        table.numbers("subsurface_radius", 3, material.subsurface_radius.x, Range::above(0));
    material.subsurface_radius = convert<float>(Vec3d{radius[0], radius[1], radius[2]});
}

void read_layers(TomlTable& table, Material& material) {
    material.clearcoat = get_fraction(table, "clearcoat", material.clearcoat_texture);
    material.clearcoat_roughness = get_fraction(table, "clearcoat_roughness", material.clearcoat_roughness_texture);
    material.clearcoat_normal_scale = get_float(table, "clearcoat_normal_scale", 1, Range::coordinates());
    material.sheen_color = get_color(table, "sheen_color", material.sheen_color_texture, {});
    material.sheen_roughness =
        get_float(table, "sheen_roughness", material.sheen_roughness_texture ? 1 : 0.5F, fraction);
    material.iridescence = get_fraction(table, "iridescence", material.iridescence_texture);
    material.iridescence_ior = get_float(table, "iridescence_ior", material.iridescence_ior, Range::between(1, 10));
    material.iridescence_thickness =
        get_float(table, "iridescence_thickness", material.iridescence_thickness, Range::amount());
    material.iridescence_thickness_min =
        get_float(table, "iridescence_thickness_min", material.iridescence_thickness_min, Range::amount());
    material.anisotropy = get_fraction(table, "anisotropy", material.anisotropy_texture);
    material.anisotropy_rotation =
        static_cast<float>(to_radians(table.get("anisotropy_rotation", 0.0, Range::coordinates())));
}

constexpr auto texture_keys = std::to_array<std::pair<std::string_view, Texture Material::*>>({
    {"base_color_texture", &Material::base_color_texture},
    {"metallic_roughness_texture", &Material::metallic_roughness_texture},
    {"normal_texture", &Material::normal_texture},
    {"occlusion_texture", &Material::occlusion_texture},
    {"emission_texture", &Material::emission_texture},
    {"specular_texture", &Material::specular_strength_texture},
    {"specular_color_texture", &Material::specular_color_texture},
    {"transmission_texture", &Material::transmission_texture},
    {"thickness_texture", &Material::thickness_texture},
    {"diffuse_transmission_texture", &Material::diffuse_transmission_texture},
    {"diffuse_transmission_color_texture", &Material::diffuse_transmission_color_texture},
    {"clearcoat_texture", &Material::clearcoat_texture},
    {"clearcoat_roughness_texture", &Material::clearcoat_roughness_texture},
    {"clearcoat_normal_texture", &Material::clearcoat_normal_texture},
    {"sheen_color_texture", &Material::sheen_color_texture},
    {"sheen_roughness_texture", &Material::sheen_roughness_texture},
    {"iridescence_texture", &Material::iridescence_texture},
    {"iridescence_thickness_texture", &Material::iridescence_thickness_texture},
    {"anisotropy_texture", &Material::anisotropy_texture},
    {"displacement_texture", &Material::displacement_texture},
});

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
    for (const auto& [key, texture] : texture_keys) material.*texture = read_texture(table, key);
    read_factors(table, material);
    read_dielectric(table, material);
    read_layers(table, material);
    read_reflectance(table, material);
    table.finish();
    file_.scene.materials.push_back(std::move(material));
    return static_cast<int>(file_.scene.materials.size()) - 1;
}

void MaterialLibrary::read_reflectance(TomlTable& table, Material& material) {
    const std::optional<fs::path> name = table.find<fs::path>("reflectance");
    if (!name) return;
    const fs::path path = LooseFinder().named_in(file_.path.parent_path(), *name);
    table.blaming("reflectance", [&] { material.reflectance = ShaderSource::read(path); });
    if (material.reflectance.text.empty()) table.refuse("reflectance", "the file is empty");
    file_.shaders.push_back(path);
    std::optional<TomlTable> uniforms = table.table("uniforms");
    for (const std::string& key : uniforms ? uniforms->keys() : std::vector<std::string>()) {
        material.reflectance_uniforms[key] = uniforms->require<std::vector<double>>(key);
    }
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
    const fs::path path = LooseFinder().named_in(file_.path.parent_path(), name);
    const auto index = static_cast<int>(std::ranges::find(file_.textures, path) - file_.textures.begin());
    if (index == std::ssize(file_.textures)) {
        file_.scene.images.push_back({.name = path.string(), .encoded = read_file(path)});
        file_.textures.push_back(path);
    }
    return index;
}

}  // namespace tondo
