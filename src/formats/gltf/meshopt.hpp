#pragma once

// EXT_meshopt_compression, and KHR_meshopt_compression, which extends it.

#include "base/bytes.hpp"
#include "formats/gltf/document.hpp"

namespace tondo::gltf {

/// Either extension of a buffer or buffer view.
Json meshopt_extension(Json owner);

/// The content of the buffer view whose extension is `compression`.
Buffer<std::uint8_t> decode_meshopt(Json compression, Bytes compressed, const MemoryBudget& budget);

}  // namespace tondo::gltf
