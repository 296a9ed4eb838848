#pragma once

#include <map>
#include <string_view>

#include "formats/gltf/accessor.hpp"
#include "tondo/scene.hpp"

namespace tondo::gltf {

/// By semantic, such as `TEXCOORD_0`.
using Attributes = std::map<std::string_view, Accessor>;

inline bool is_custom_attribute(std::string_view semantic) { return semantic.starts_with('_'); }

/// Runs `read` for the attribute. One of an application's own is not needed for a picture, so it is left out if that
/// fails.
template <class Read>
void read_attribute(std::string_view semantic, const Read& read) {
    try {
        read();
    } catch (const Error&) {
        if (!is_custom_attribute(semantic)) throw;
    }
}

/// Adds the attributes of `list` that are not there yet.
void add_attributes(const Document& document, Json list, Attributes& attributes);

/// Fills the vertex arrays of `primitive`. Every attribute must have `vertex_count` elements.
void read_vertices(Attributes attributes, std::size_t vertex_count, Selection selection, Primitive& primitive);

/// The same for a morph target. Offsets to an attribute that `base` lacks are left out.
MorphTarget read_morph_target(Attributes attributes, std::size_t vertex_count, Selection selection,
                              const Primitive& base);

}  // namespace tondo::gltf
