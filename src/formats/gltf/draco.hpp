#pragma once

// KHR_draco_mesh_compression.

#include "formats/gltf/vertices.hpp"
#include "formats/index_lists.hpp"

namespace tondo::gltf {

struct DracoMesh {
    Indices triangles;
    Attributes attributes;
};

/// `compression` is the extension of a primitive, and `attributes` is that primitive's own list.
DracoMesh decode_draco(const Document& document, Json compression, Json attributes);

}  // namespace tondo::gltf
