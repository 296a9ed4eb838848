#pragma once

#include "formats/gltf/document.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// The file's meshes, under the same indices. Those that none of `nodes` draws are left without primitives. A
/// primitive that names no material gets the index after the file's last. `variant` may be `none`.
std::vector<Mesh> read_meshes(const Document& document, const std::vector<Node>& nodes, int variant);

}  // namespace tondo::gltf
