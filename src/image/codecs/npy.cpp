// Version 1.0 of NumPy's array file (numpy.lib.format).

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <string>
#include <type_traits>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/encode.hpp"

namespace tondo {
namespace {

/// What follows a key of the header, which is a Python dictionary.
std::string value_of(std::string_view header, std::string_view key) {
    const std::size_t place = header.find(formatted("'{}':", key));
    if (place == std::string_view::npos) fail("npy: the header has no {}", key);
    std::string value(header.substr(place + key.size() + 3));
    std::erase(value, ' ');
    return value;
}

template <class Sample>
Image<float> read_values(std::span<const std::uint8_t> bytes, Size size, int channels) {
    if (bytes.size() / sizeof(Sample) < size.area() * channels) fail("npy: the file is shorter than its header says");
    Image<float> image(size, channels);
    for (std::size_t index = 0; index < image.values.size(); ++index) {
        Sample sample;
        std::memcpy(&sample, &bytes[index * sizeof sample], sizeof sample);
        image.values[index] = static_cast<float>(sample);
    }
    return image;
}

}  // namespace

Image<float> decode_npy(std::span<const std::uint8_t> file) {
    constexpr std::size_t preamble = 10;
    if (file.size() < preamble || file[6] != 1) fail("npy: only version 1 of the format can be read");
    const std::size_t length = std::min<std::size_t>(file[8] | file[9] << 8, file.size() - preamble);
    const std::string_view header(reinterpret_cast<const char*>(&file[preamble - 1]) + 1, length);
    if (!value_of(header, "fortran_order").starts_with("False")) fail("npy: the array must be in C order");

    int height = 0;
    int width = 0;
    int channels = 1;
    char end = ')';
    const std::string shape = value_of(header, "shape");
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): nine digits cannot overflow.
    const int found = std::sscanf(shape.c_str(), "(%9d,%9d,%9d%c", &height, &width, &channels, &end);
    if (found < 2 || end != ')' || channels < 1 || channels > 4)
        fail("npy: the shape must be (H, W), or (H, W, C) with C up to 4");
    const Size size = checked_image_size(width, height);

    const std::string type = value_of(header, "descr");
    const std::span<const std::uint8_t> values = file.subspan(preamble + length);
    if (type.starts_with("'<f4'")) return read_values<float>(values, size, channels);
    if (type.starts_with("'<f8'")) return read_values<double>(values, size, channels);
    if (type.starts_with("'<u4'")) return read_values<std::uint32_t>(values, size, channels);
    fail("npy: the values must be float32, float64 or uint32");
}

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
