#pragma once

// Pictures in few colours. Colours are compared in Oklab, with alpha as a fourth axis.

#include <cstdint>
#include <vector>

#include "tondo/options.hpp"

namespace tondo {

/// The four bytes of an sRGB pixel with straight alpha, red lowest.
using PackedColor = std::uint32_t;
/// One to 256 colours.
using Palette = std::vector<PackedColor>;

inline constexpr int largest_palette = 256;

struct IndexedImage {
    Image<std::uint8_t> indices;
    Palette palette;

    Image<std::uint8_t> rgba() const;
};

/// How often each colour occurs in any number of RGBA pictures. It is exact up to a million colours, and rounds those
/// that come later, so its memory is bounded.
class ColorCounts {
public:
    struct Entry {
        PackedColor color;
        std::uint64_t count;
    };

    void add(const Image<std::uint8_t>& picture);
    std::vector<Entry> entries() const;

private:
    Entry& slot_of(PackedColor color);
    void add(PackedColor color, std::uint64_t count);

    std::vector<Entry> table_ = std::vector<Entry>(1024);
    std::size_t used_ = 0;
};

/// At most `size` colours, by k-means. If there are no more than that they are all kept; so are the colours of large
/// flat areas, such as a background.
Palette choose_palette(const ColorCounts& counts, int size);

/// A pixel whose colour is in the palette gets it, whatever the dither.
IndexedImage index_colors(const Image<std::uint8_t>& picture, Palette palette, Dither dither);

}  // namespace tondo
