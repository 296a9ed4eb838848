// Windows and OS/2 bitmaps of 1 to 32 bits, plain, run-length encoded or in bit fields.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/pixel_rows.hpp"

namespace tondo {
namespace {

enum class BmpCompression : std::uint8_t { plain = 0, runs_of_8 = 1, runs_of_4 = 2, fields = 3, alpha_fields = 6 };

struct BmpLayout {
    Size size;
    bool is_from_top = false;
    int bits = 0;
    bool has_runs = false;
    std::array<std::uint32_t, 4> masks{};  ///< Of red, green, blue and alpha, in more than 8 bits.
    std::array<Rgba8, 256> palette{};
    Bytes pixels;

    std::size_t row_bytes() const { return (static_cast<std::size_t>(size.width) * bits + 31) / 32 * 4; }
};

template <class T>
T bmp_field(Bytes file, std::size_t offset) {
    if (offset + sizeof(T) > file.size()) fail("the file is cut short, in its header");
    return load_unaligned<T>(&file[offset]);
}

constexpr std::size_t bmp_info_offset = 14;

std::array<std::uint32_t, 4> bmp_masks(Bytes file, BmpCompression compression, std::uint32_t info_size, int bits) {
    if (compression == BmpCompression::plain) {
        if (bits == 16) return {0x7C00, 0x03E0, 0x001F, 0};
        return {0xFF0000, 0xFF00, 0xFF, bits == 32 ? 0xFF000000 : 0};
    }
    const auto mask = [&](std::size_t index) { return bmp_field<std::uint32_t>(file, 54 + 4 * index); };
    return {mask(0), mask(1), mask(2), info_size >= 56 || compression == BmpCompression::alpha_fields ? mask(3) : 0};
}

BmpLayout parse_bmp(Bytes file) {
    const auto info_size = bmp_field<std::uint32_t>(file, bmp_info_offset);
    const bool is_core = info_size == 12;
    if (!is_core && (info_size < 40 || info_size > 124)) fail("no version has a header of {} bytes", info_size);
    const std::int64_t width = is_core ? bmp_field<std::uint16_t>(file, 18) : bmp_field<std::int32_t>(file, 18);
    const std::int64_t height = is_core ? bmp_field<std::uint16_t>(file, 20) : bmp_field<std::int32_t>(file, 22);
    BmpLayout layout{.size = checked_image_size(width, std::abs(height)),
                     .is_from_top = height < 0,
                     .bits = bmp_field<std::uint16_t>(file, is_core ? 24 : 28)};

    const std::uint32_t method = is_core ? 0 : bmp_field<std::uint32_t>(file, 30);
    const auto compression = static_cast<BmpCompression>(std::min<std::uint32_t>(method, UINT8_MAX));
    const int bits = layout.bits;
    const bool has_fields = compression == BmpCompression::fields || compression == BmpCompression::alpha_fields;
    layout.has_runs = (compression == BmpCompression::runs_of_8 && bits == 8) ||
                      (compression == BmpCompression::runs_of_4 && bits == 4);
    const bool is_plain = compression == BmpCompression::plain &&
                          (bits == 24 || (bits <= 32 && std::has_single_bit(static_cast<unsigned>(bits))));
    if (!is_plain && !layout.has_runs && !(has_fields && (bits == 16 || bits == 32))) {
        fail("compression {} of {} bits is not supported", method, bits);
    }

    const auto pixel_offset = bmp_field<std::uint32_t>(file, 10);
    layout.pixels = file.subspan(std::min<std::size_t>(pixel_offset, file.size()));
    constexpr std::size_t most_pixels_a_byte = 128;
    const std::size_t least =
        layout.has_runs ? layout.size.area() / most_pixels_a_byte : layout.row_bytes() * layout.size.height;
    if (layout.pixels.size() < least) {
        fail("{} bytes cannot hold {}x{} pixels", layout.pixels.size(), layout.size.width, layout.size.height);
    }

    if (bits > 8) layout.masks = bmp_masks(file, compression, info_size, bits);
    const std::size_t entry_bytes = is_core ? 3 : 4;
    for (std::size_t entry = 0; entry < layout.palette.size() && bits <= 8; ++entry) {
        const std::size_t at = bmp_info_offset + info_size + entry * entry_bytes;
        if (at + entry_bytes > file.size() - layout.pixels.size()) break;
        layout.palette[entry] = {file[at + 2], file[at + 1], file[at], 255};
    }
    return layout;
}

/// One palette index a pixel, in the order of the file. Pixels that it skips are 0.
std::vector<std::uint8_t> expand_bmp_runs(const BmpLayout& layout) {
    std::vector<std::uint8_t> indices(layout.size.area());
    std::size_t next = 0;
    const auto take = [&] {
        if (next == layout.pixels.size()) fail("the file is cut short");
        return layout.pixels[next++];
    };
    std::int64_t x = 0;
    std::int64_t y = 0;
    const auto put = [&](std::uint8_t byte, int place) {
        const int index = layout.bits == 8 ? byte : place % 2 == 0 ? byte >> 4 : byte & 0xF;
        if (x < layout.size.width) indices[y * layout.size.width + x] = static_cast<std::uint8_t>(index);
        ++x;
    };
    enum Escape : std::uint8_t { end_of_row, end_of_image, jump };
    while (y < layout.size.height) {
        const std::uint8_t count = take();
        const std::uint8_t value = take();
        if (count > 0) {
            for (int place = 0; place < count; ++place) put(value, place);
        } else if (value == end_of_row) {
            x = 0;
            ++y;
        } else if (value == end_of_image) {
            break;
        } else if (value == jump) {
            x += take();
            y += take();
        } else {
            std::uint8_t byte = 0;
            for (int place = 0; place < value; ++place) {
                if (layout.bits == 8 || place % 2 == 0) byte = take();
                put(byte, place);
            }
            if (next % 2 != 0) take();
        }
    }
    return indices;
}

std::uint8_t bmp_channel(std::uint32_t word, std::uint32_t mask) {
    if (mask == 0) return 0;
    const std::uint64_t most = mask >> std::countr_zero(mask);
    const std::uint64_t value = (word & mask) >> std::countr_zero(mask);
    return static_cast<std::uint8_t>(most == 255 ? value : (value * 255 + most / 2) / most);
}

Rgba8 bmp_pixel(const BmpLayout& layout, const std::uint8_t* row, int x) {
    const int bits = layout.bits;
    if (bits <= 8) return layout.palette[(row[x * bits / 8] >> (8 - bits - x * bits % 8)) & ((1 << bits) - 1)];
    std::uint32_t word = 0;
    for (int byte = 0; byte < bits / 8; ++byte) word |= std::uint32_t{row[x * (bits / 8) + byte]} << (8 * byte);
    const auto channel = [&](int index) { return bmp_channel(word, layout.masks[index]); };
    return {channel(0), channel(1), channel(2), channel(3)};
}

}  // namespace

ImageHeader read_bmp_header(Bytes file) {
    const BmpLayout layout = parse_bmp(file);
    return {.size = layout.size,
            .has_alpha = layout.masks[3] != 0,
            .decode_cost = 5.0 * static_cast<double>(layout.size.area())};
}

void decode_bmp(Bytes file, const RowSink& sink) {
    const BmpLayout layout = parse_bmp(file);
    const std::vector<std::uint8_t> indices = layout.has_runs ? expand_bmp_runs(layout) : std::vector<std::uint8_t>();
    const auto pixel_at = [&](int x, int y) {
        const std::size_t row = layout.is_from_top ? y : layout.size.height - 1 - y;
        return layout.has_runs ? layout.palette[indices[row * layout.size.width + x]]
                               : bmp_pixel(layout, &layout.pixels[row * layout.row_bytes()], x);
    };
    send_rows(layout.size, layout.masks[3] != 0, pixel_at, sink);
}

}  // namespace tondo
