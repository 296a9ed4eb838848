#pragma once

#include "formats/gltf/document.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// `scene` has its nodes and meshes. Channels that move nothing in it are left out.
std::vector<Animation> read_animations(const Document& document, const Scene& scene);

}  // namespace tondo::gltf
