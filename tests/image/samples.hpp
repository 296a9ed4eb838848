#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "image/decode.hpp"
#include "tondo/error.hpp"

namespace tondo::test {

using Bytes = std::vector<std::uint8_t>;

inline Bytes bytes_from(std::string_view text) { return {text.begin(), text.end()}; }

template <class Sample>
Image<Sample> noise(Size size, int channels, std::uint32_t largest) {
    std::mt19937 random(1);
    Image<Sample> image(size, channels);
    for (Sample& value : image.values) value = static_cast<Sample>(random() % (std::uint64_t{largest} + 1));
    return image;
}

/// Opaque, and smooth enough for lossy formats to keep. Each side is at most 64.
inline Image<std::uint8_t> gradient(Size size) {
    Image<std::uint8_t> image(size, 4);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            for (int channel = 0; const int value : {40 + 3 * x, 200 - 2 * y, 60 + x + y, 255}) {
                image.at(x, y)[channel++] = static_cast<std::uint8_t>(value);
            }
        }
    }
    return image;
}

inline int largest_difference(const Image<std::uint8_t>& a, const Image<std::uint8_t>& b) {
    EXPECT_EQ(a.size, b.size);
    int largest = 0;
    for (std::size_t index = 0; index < a.values.size(); ++index) {
        largest = std::max(largest, std::abs(a.values[index] - b.values.at(index)));
    }
    return largest;
}

inline bool is_refused(std::span<const std::uint8_t> file) {
    try {
        decode_linear(file);
        return false;
    } catch (const Error&) {
        return true;
    }
}

}  // namespace tondo::test
