#pragma once

// One reader a model format. A bad file throws `Error`, whose message names the file, the place and the cause.

#include <filesystem>
#include <string>

#include "tondo/scene.hpp"

namespace tondo {

/// Each is a name or an index. Empty takes the file's default.
struct GltfChoices {
    std::string scene;
    std::string variant;  ///< Of the materials.
};

/// glTF 2.0, as JSON or binary.
Scene read_gltf(const std::filesystem::path& path, const GltfChoices& choices = {});

/// A mesh, edges or a point cloud, in any of PLY's three encodings.
Scene read_ply(const std::filesystem::path& path);

/// Binary or text STL.
Scene read_stl(const std::filesystem::path& path);

}  // namespace tondo
