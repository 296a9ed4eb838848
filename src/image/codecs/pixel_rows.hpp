#pragma once

// For the formats whose pixels can be read in any order.

#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

#include "image/decode.hpp"

namespace tondo {

using Rgba8 = std::array<std::uint8_t, 4>;

/// Gives `sink` the rows of `pixel_at(x, y)`. An alpha that is 0 throughout was never filled in, and means opaque.
template <class PixelAt>
void send_rows(Size size, bool may_have_alpha, const PixelAt& pixel_at, const RowSink& sink) {
    bool has_alpha = false;
    for (int y = 0; y < size.height && may_have_alpha && !has_alpha; ++y) {
        for (int x = 0; x < size.width; ++x) has_alpha |= pixel_at(x, y)[3] != 0;
    }
    std::vector<std::uint8_t> row(sizeof(Rgba8) * size.width);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            Rgba8 pixel = pixel_at(x, y);
            if (!has_alpha) pixel[3] = UINT8_MAX;
            std::memcpy(&row[sizeof pixel * x], pixel.data(), sizeof pixel);
        }
        sink(y, row);
    }
}

}  // namespace tondo
