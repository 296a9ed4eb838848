#pragma once

#include <optional>

#include "formats/asset_folder.hpp"
#include "formats/gltf/document.hpp"

namespace tondo::gltf {

/// The bytes of each buffer. Those that only stand in for meshopt's output are not read, and are empty.
std::vector<SharedBytes> read_buffers(const Document& document, const std::optional<SharedBytes>& binary_chunk,
                                      AssetFolder& assets);

/// Cuts out each view, and decompresses it if need be.
std::vector<BufferView> read_buffer_views(const Document& document, const std::vector<SharedBytes>& buffers);

}  // namespace tondo::gltf
