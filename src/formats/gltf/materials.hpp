#pragma once

#include "formats/gltf/document.hpp"
#include "tondo/material.hpp"

namespace tondo::gltf {

/// glTF's own, for primitives that name none.
Material default_material();

/// The `image` of each of its textures is an index into the file's `textures`, until `read_images` replaces it.
Material read_material(const Document& document, Json json);

}  // namespace tondo::gltf
