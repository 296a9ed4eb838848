#pragma once

// One reader a model format. A bad file throws `Error`, whose message names the file, the place and the cause.

#include <filesystem>
#include <string>

#include "tondo/scene.hpp"

namespace tondo {

/// glTF 2.0, as JSON or binary. `scene` is the name or index of the scene to draw; empty takes the file's default.
Scene read_gltf(const std::filesystem::path& path, const std::string& scene = {});

/// A mesh, edges or a point cloud, in any of PLY's three encodings.
Scene read_ply(const std::filesystem::path& path);

/// Binary or text STL.
Scene read_stl(const std::filesystem::path& path);

}  // namespace tondo
