#pragma once

#include <map>
#include <string_view>

#include "formats/gltf/accessor.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// By semantic, such as `TEXCOORD_0`.
using Attributes = std::map<std::string_view, Accessor>;

/// Whether the attribute is one of an application's own, which are not read, whatever their type.
inline bool is_custom_attribute(std::string_view semantic) { return semantic.starts_with('_'); }

/// Adds the attributes of `list` that are not there yet.
void add_attributes(const Document& document, Json list, Attributes& attributes);

/// Fills the vertex arrays of `primitive`. Every attribute must have `vertex_count` elements.
void read_vertices(Attributes attributes, std::size_t vertex_count, Selection selection, Primitive& primitive);

/// The same for a morph target. Offsets to an attribute that `base` lacks are left out.
MorphTarget read_morph_target(Attributes attributes, std::size_t vertex_count, Selection selection,
                              const Primitive& base);

}  // namespace tondo::gltf
