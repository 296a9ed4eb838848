#pragma once

#include "formats/asset_folder.hpp"
#include "formats/gltf/document.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// Reads the images that the scene's materials use, still encoded, and points their textures at them. A texture whose
/// image cannot be read is dropped with a warning. `model_name` begins the name of each image.
void read_images(const Document& document, AssetFolder& assets, std::string_view model_name, Scene& scene);

}  // namespace tondo::gltf
