#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// A file to read as a model, and how.
struct ModelSource {
    std::filesystem::path path;
    std::optional<ModelFormat> format;  ///< Without it, by extension.
    std::string scene;                  ///< Of a glTF file,
    std::string variant;                ///< and of its materials.
    auto operator<=>(const ModelSource&) const = default;
};

/// Where a model or a shape stands, and what is changed about it.
struct Placing {
    std::string name;
    Transform file_from_model;  ///< For a model that is already turned upright.
    int material = none;        ///< Index into `SceneFile::scene.materials`.
    std::uint32_t id = 0;
};

struct PlacedModel {
    ModelSource source;
    std::optional<Axis> up;
    Placing placement;
    std::string place;  ///< For messages: the scene file and the line.
};

/// What a scene file says; docs/scene-files.md describes the format.
struct SceneFile {
    std::filesystem::path path;
    std::vector<Setting> settings;
    Scene scene;  ///< Its shapes, materials, lights and cameras.
    std::vector<PlacedModel> models;
    std::vector<std::filesystem::path> textures;
    std::vector<std::filesystem::path> shaders;
};

/// Reads a scene file and its textures, but not its models. A mistake throws `Error` with the line.
SceneFile read_scene_file(const std::filesystem::path& path);

}  // namespace tondo
