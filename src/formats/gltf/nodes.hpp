#pragma once

#include <string>

#include "formats/gltf/document.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// All the file's nodes, under the same indices. Those outside the scene that `scene` names (see `read_gltf`) keep only
/// their place in the hierarchy, since they may be joints.
std::vector<Node> read_nodes(const Document& document, const std::string& scene);

Skin read_skin(const Document& document, Json json);
NamedProjection read_camera(Json json);
Light read_light(Json json);

}  // namespace tondo::gltf
