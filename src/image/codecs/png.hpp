#pragma once

// The parts of PNG (ISO/IEC 15948). It is read and written here, on libdeflate, because libpng is tied to zlib's much
// slower streams.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tondo/image.hpp"

namespace tondo::png {

inline constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";

enum class ColorType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };
enum class Filter : std::uint8_t { none, sub, up, average, paeth };

/// The chunks of a file that bear on its pixels. They are consistent with one another.
struct Chunks {
    Size size;
    int depth = 0;  ///< Bits in a sample.
    ColorType color_type = ColorType::grey;
    int channels = 0;  ///< Samples in a stored pixel.
    bool interlaced = false;
    std::span<const std::uint8_t> palette;
    std::span<const std::uint8_t> transparency;  ///< An alpha for each palette entry, or the one clear colour.
    std::vector<std::span<const std::uint8_t>> data;
    std::size_t data_bytes = 0;

    std::size_t row_bytes(int width) const { return (static_cast<std::size_t>(width) * channels * depth + 7) / 8; }
};

Chunks read_chunks(std::span<const std::uint8_t> file);

/// How far past the end of each row `unfilter_row` and `PixelExpander` may read and write.
inline constexpr std::size_t row_padding = 8;

/// Undoes `filter`, given the finished row `above`. `pixel_bytes` is at least 1.
void unfilter_row(Filter filter, std::size_t pixel_bytes, std::span<const std::uint8_t> filtered,
                  const std::uint8_t* above, std::uint8_t* row);

/// Turns stored pixels of any depth and colour type into 8-bit RGBA.
class PixelExpander {
public:
    explicit PixelExpander(const Chunks& chunks);

    /// The result is valid until the next call, and while `row` is.
    std::span<const std::uint8_t> expand(const std::uint8_t* row, int width);

private:
    using Pixel = std::array<std::uint8_t, 4>;

    void look_up(const std::uint8_t* row, int width);
    void add_opaque_alpha(const std::uint8_t* row, int width);
    void convert_samples(const std::uint8_t* row, int width);

    int depth_;
    int channels_;
    std::array<int, 3> clear_color_{-1, -1, -1};
    std::array<Pixel, 256> table_{};  ///< For a palette, or grey of up to 8 bits.
    std::vector<Pixel> pixels_;
};

inline std::uint32_t read_big_endian(std::span<const std::uint8_t> bytes) {
    std::uint32_t value = 0;
    for (const std::uint8_t byte : bytes) value = value << 8 | byte;
    return value;
}

}  // namespace tondo::png
