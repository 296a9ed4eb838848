#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace tondo {

static_assert(std::endian::native == std::endian::little, "the readers copy little-endian numbers as they are");

using Bytes = std::span<const std::uint8_t>;

/// A little-endian value at an address of any alignment.
template <class T>
T load_unaligned(const std::uint8_t* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

}  // namespace tondo
