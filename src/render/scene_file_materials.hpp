#pragma once

#include <map>

#include "render/scene_file.hpp"
#include "render/toml_table.hpp"

namespace tondo {

/// Adds a scene file's materials and their images to its scene.
class MaterialLibrary {
public:
    /// Reads the [materials.NAME] tables.
    MaterialLibrary(TomlTable& root, SceneFile& file);

    /// The material that the `material` key of a model or a shape names or spells out, or `none`.
    int material_of(TomlTable& placed);

private:
    int add_material(TomlTable table, const std::string& name);
    void read_reflectance(TomlTable& table, Material& material);
    Texture read_texture(TomlTable& material, std::string_view key);
    int add_image(const std::filesystem::path& name);

    SceneFile& file_;
    std::map<std::string, int> named_;
};

}  // namespace tondo
