#pragma once

// Writes whole image files into memory. The bytes depend on the arguments alone, not on the number of threads.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "image/palette.hpp"

namespace tondo {

inline constexpr int largest_webp_side = 16383;

/// Whether samples are colours, to be marked as sRGB, or data that a viewer must not convert.
enum class SampleMeaning : std::uint8_t { srgb, data };

/// Grey, RGB or RGBA, by the number of channels.
Buffer<std::uint8_t> encode_png(const Image<std::uint8_t>& image, SampleMeaning meaning);

/// The same in 16 bits, as data.
Buffer<std::uint8_t> encode_png(const Image<std::uint16_t>& image);

/// With a palette, in as few bits a pixel as it needs.
Buffer<std::uint8_t> encode_png(const IndexedImage& image);

/// RGBA, which is laid over white. `quality` runs from 1 to 100; from 90, colour keeps its full resolution.
Buffer<std::uint8_t> encode_jpeg(const Image<std::uint8_t>& image, int quality);

/// RGBA. `quality` runs from 1 to 100, which is lossless.
Buffer<std::uint8_t> encode_webp(const Image<std::uint8_t>& image, int quality);

struct ExrChannel {
    std::string name;
    const void* first;  ///< The top left pixel's value, of four bytes.
    int stride;         ///< In values, from one pixel to the next.
    bool is_float;      ///< Else it is unsigned.
};

/// The channels of an image of `float` or `std::uint32_t`, with `prefix` before each name.
template <class Sample>
std::vector<ExrChannel> exr_channels(const Image<Sample>& image, std::span<const char* const> names,
                                     const std::string& prefix = {}) {
    std::vector<ExrChannel> channels;
    for (const char* const name : names)
        channels.push_back(
            {prefix + name, &image.values[channels.size()], image.channels, std::is_same_v<Sample, float>});
    return channels;
}

/// Lossless.
Buffer<std::uint8_t> encode_exr(Size size, std::span<const ExrChannel> channels);

template <class Sample>
Buffer<std::uint8_t> encode_exr(const Image<Sample>& image, std::span<const char* const> channel_names) {
    return encode_exr(image.size, exr_channels(image, channel_names));
}

/// What stands before the image's values in an npy file. The shape is (H, W) for one channel, else (H, W, channels).
/// `Sample` is `float` or `std::uint32_t`.
template <class Sample>
Buffer<std::uint8_t> npy_header(const Image<Sample>& image);

template <class Sample>
std::span<const std::uint8_t> bytes_of(const Image<Sample>& image) {
    return {reinterpret_cast<const std::uint8_t*>(image.values.data()), image.values.size() * sizeof(Sample)};
}

}  // namespace tondo
