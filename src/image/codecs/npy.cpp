// Version 1.0 of NumPy's array file (numpy.lib.format).

#include <bit>
#include <string>
#include <type_traits>

#include "base/fail.hpp"
#include "image/encode.hpp"

namespace tondo {

template <class Sample>
Buffer<std::uint8_t> npy_header(const Image<Sample>& image) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::size_t size = 128;  // a multiple of 64, as the format asks, with room for any shape
    constexpr std::size_t preamble = 10;
    const std::string description = formatted(
        "{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}{}), }}", std::is_same_v<Sample, float> ? 'f' : 'u',
        image.size.height, image.size.width, image.channels == 1 ? "" : formatted(", {}", image.channels));

    Buffer<std::uint8_t> header{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, size - preamble, 0};
    header.insert(header.end(), description.begin(), description.end());
    header.resize(size - 1, ' ');
    header.push_back('\n');
    return header;
}

template Buffer<std::uint8_t> npy_header(const Image<float>&);
template Buffer<std::uint8_t> npy_header(const Image<std::uint32_t>&);

}  // namespace tondo
