#include "formats/inflate.hpp"

#include <libdeflate.h>

#include "base/fail.hpp"

namespace tondo {

Buffer<std::uint8_t> inflate(Bytes packed, std::size_t size, DeflateFraming framing) {
    constexpr std::size_t best_ratio = 1032;
    if (size / best_ratio > packed.size())
        fail("{} compressed bytes cannot hold the {} that it claims", packed.size(), size);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    Buffer<std::uint8_t> bytes(size);
    const auto unpack = framing == DeflateFraming::raw ? libdeflate_deflate_decompress : libdeflate_zlib_decompress;
    if (size > 0 &&
        unpack(inflater.get(), packed.data(), packed.size(), bytes.data(), size, nullptr) != LIBDEFLATE_SUCCESS) {
        fail("it is damaged, or not of the size that it claims");
    }
    return bytes;
}

}  // namespace tondo
