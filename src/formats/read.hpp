#pragma once

// One reader a model format. A bad file throws `Error`, whose message names the file, the place and the cause.

#include <string>

#include "formats/model_file.hpp"

namespace tondo {

/// Each is a name or an index. Empty takes the file's default.
struct GltfChoices {
    std::string scene;
    std::string variant;  ///< Of the materials.
};

/// glTF 2.0, as JSON or binary.
Scene read_gltf(const ModelFile& file, const GltfChoices& choices = {});

/// With its MTL files.
Scene read_obj(const ModelFile& file);

/// A mesh, edges or a point cloud, in any of PLY's three encodings.
Scene read_ply(const ModelFile& file);

/// Binary or text STL.
Scene read_stl(const ModelFile& file);
/// Whether the file is just as long as binary STL with its count of facets would be.
bool is_whole_binary_stl(Bytes file);

Scene read_off(const ModelFile& file);

/// Binary or text FBX, from version 7100 on.
Scene read_fbx(const ModelFile& file);

Scene read_dae(const ModelFile& file);

Scene read_3mf(const ModelFile& file);

}  // namespace tondo
