#pragma once

#include "base/bytes.hpp"
#include "tondo/memory.hpp"

namespace tondo {

enum class DeflateFraming : std::uint8_t { raw, zlib };

/// Throws `Error` unless `packed` unpacks to exactly `size` bytes.
Buffer<std::uint8_t> inflate(Bytes packed, std::size_t size, DeflateFraming framing);

}  // namespace tondo
