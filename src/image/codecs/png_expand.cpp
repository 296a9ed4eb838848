#include <algorithm>
#include <cstring>

#include "image/codecs/png.hpp"

namespace tondo::png {

PixelExpander::PixelExpander(const Chunks& chunks)
    : depth_(chunks.depth), channels_(chunks.channels), pixels_(static_cast<std::size_t>(chunks.size.width)) {
    if (chunks.color_type == ColorType::palette) {
        // An index past the end of the palette is opaque black.
        for (std::size_t index = 0; index < table_.size(); ++index) {
            if (3 * index + 2 < chunks.palette.size()) std::copy_n(&chunks.palette[3 * index], 3, table_[index].data());
            table_[index][3] = index < chunks.transparency.size() ? chunks.transparency[index] : 255;
        }
        return;
    }

    const int largest = (1 << depth_) - 1;
    if (!chunks.transparency.empty()) {
        for (int channel = 0; channel < 3; ++channel) {
            const auto stored = chunks.transparency.subspan(channels_ == 1 ? 0 : 2 * channel, 2);
            clear_color_[channel] = static_cast<int>(read_big_endian(stored)) & largest;
        }
    }
    if (channels_ == 1 && depth_ <= 8) {
        for (int level = 0; level <= largest; ++level) {
            table_[level].fill(static_cast<std::uint8_t>(level * 255 / largest));
            table_[level][3] = level == clear_color_[0] ? 0 : 255;
        }
    }
}

std::span<const std::uint8_t> PixelExpander::expand(const std::uint8_t* row, int width) {
    const std::size_t bytes = sizeof(Pixel) * width;
    if (channels_ == 4 && depth_ == 8) return {row, bytes};
    if (channels_ == 1 && depth_ <= 8) {
        look_up(row, width);
    } else if (channels_ == 3 && depth_ == 8 && clear_color_[0] < 0) {
        add_opaque_alpha(row, width);
    } else {
        convert_samples(row, width);
    }
    return {reinterpret_cast<const std::uint8_t*>(pixels_.data()), bytes};
}

void PixelExpander::look_up(const std::uint8_t* row, int width) {
    const int depth = depth_;
    const int mask = (1 << depth) - 1;
    int bit = 0;
    for (Pixel& pixel : std::span(pixels_).first(width)) {
        pixel = table_[row[bit >> 3] >> (8 - depth - (bit & 7)) & mask];
        bit += depth;
    }
}

void PixelExpander::add_opaque_alpha(const std::uint8_t* row, int width) {
    for (Pixel& pixel : std::span(pixels_).first(width)) {
        std::memcpy(pixel.data(), row, sizeof pixel);
        pixel[3] = 255;
        row += 3;
    }
}

void PixelExpander::convert_samples(const std::uint8_t* row, int width) {
    const bool is_wide = depth_ == 16;
    const auto take_sample = [&] {
        const int first = *row++;
        return is_wide ? first << 8 | *row++ : first;
    };
    const auto to_byte = [&](int sample) { return static_cast<std::uint8_t>(is_wide ? (sample + 128) / 257 : sample); };

    for (Pixel& pixel : std::span(pixels_).first(width)) {
        std::array<int, 3> color{};
        color.fill(take_sample());
        if (channels_ >= 3) {
            color[1] = take_sample();
            color[2] = take_sample();
        }
        const std::uint8_t alpha = channels_ % 2 == 0 ? to_byte(take_sample()) : color == clear_color_ ? 0 : 255;
        pixel = {to_byte(color[0]), to_byte(color[1]), to_byte(color[2]), alpha};
    }
}

}  // namespace tondo::png
