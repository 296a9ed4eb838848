// Truevision TGA 2.0: colour-mapped, true-colour and grey, plain or run-length encoded.

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/pixel_rows.hpp"

namespace tondo {
namespace {

enum class TgaKind : std::uint8_t { mapped = 1, true_color = 2, grey = 3 };

struct TgaHeader {
    static constexpr std::size_t bytes = 18;

    TgaKind kind;
    bool is_run_length;
    int width, height;
    int pixel_bits, alpha_bits;
    int map_first, map_length, map_bits;
    bool is_from_right, is_from_top;
    std::size_t map_offset;

    std::size_t pixel_bytes() const { return (pixel_bits + 7) / 8; }
    std::size_t entry_bytes() const { return (map_bits + 7) / 8; }
    std::size_t pixel_offset() const { return map_offset + map_length * entry_bytes(); }
    int color_bits() const { return kind == TgaKind::mapped ? map_bits : pixel_bits; }
    /// Many programs leave the count of alpha bits at 0 in a 32-bit file.
    bool has_alpha() const {
        return color_bits() == 32 || (color_bits() == 16 && (alpha_bits > 0 || kind == TgaKind::grey));
    }
};

/// The format has no signature, so every field must have a value that it defines.
std::optional<TgaHeader> parse_tga_header(Bytes file) {
    if (file.size() < TgaHeader::bytes || file[1] > 1 || file[17] >= 0x40) return std::nullopt;
    const auto word = [&](std::size_t offset) -> int { return load_unaligned<std::uint16_t>(&file[offset]); };
    const bool has_map = file[1] == 1;
    const TgaHeader header{.kind = static_cast<TgaKind>(file[2] & ~8),
                           .is_run_length = (file[2] & 8) != 0,
                           .width = word(12),
                           .height = word(14),
                           .pixel_bits = file[16],
                           .alpha_bits = file[17] & 0xF,
                           .map_first = word(3),
                           .map_length = has_map ? word(5) : 0,
                           .map_bits = file[7],
                           .is_from_right = (file[17] & 0x10) != 0,
                           .is_from_top = (file[17] & 0x20) != 0,
                           .map_offset = TgaHeader::bytes + file[0]};
    const auto is_color = [](int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; };
    const bool is_narrow = header.pixel_bits == 8 || header.pixel_bits == 16;
    const bool is_defined = (header.kind == TgaKind::mapped && has_map && is_color(header.map_bits) && is_narrow) ||
                            (header.kind == TgaKind::true_color && is_color(header.pixel_bits)) ||
                            (header.kind == TgaKind::grey && is_narrow);
    return is_defined ? std::optional(header) : std::nullopt;
}

Buffer<std::uint8_t> expand_tga_runs(Bytes packets, std::size_t pixel_count, std::size_t pixel_bytes) {
    Buffer<std::uint8_t> pixels(pixel_count * pixel_bytes);
    for (std::size_t done = 0; done < pixel_count;) {
        if (packets.empty()) fail("the file is cut short");
        const bool is_run = packets[0] >= 0x80;
        const std::size_t count = std::min<std::size_t>((packets[0] & 0x7F) + 1, pixel_count - done);
        const std::size_t stored = (is_run ? 1 : count) * pixel_bytes;
        if (packets.size() <= stored) fail("the file is cut short");
        for (std::size_t copy = 0; copy < (is_run ? count : 1); ++copy) {
            std::memcpy(&pixels[(done + copy) * pixel_bytes], &packets[1], stored);
        }
        packets = packets.subspan(1 + stored);
        done += count;
    }
    return pixels;
}

Rgba8 tga_color(const std::uint8_t* stored, int bits) {
    if (bits >= 24) return {stored[2], stored[1], stored[0], bits == 32 ? stored[3] : std::uint8_t{255}};
    const int word = load_unaligned<std::uint16_t>(stored);
    const auto field = [&](int shift) { return static_cast<std::uint8_t>((((word >> shift) & 31) * 255 + 15) / 31); };
    return {field(10), field(5), field(0), static_cast<std::uint8_t>(word >= 0x8000 ? 255 : 0)};
}

Rgba8 tga_pixel(const TgaHeader& header, Bytes file, const std::uint8_t* stored) {
    if (header.kind == TgaKind::true_color) return tga_color(stored, header.pixel_bits);
    const bool is_wide = header.pixel_bits == 16;
    if (header.kind == TgaKind::grey) return {stored[0], stored[0], stored[0], is_wide ? stored[1] : std::uint8_t{255}};
    const int entry = (is_wide ? load_unaligned<std::uint16_t>(stored) : stored[0]) - header.map_first;
    if (entry < 0 || entry >= header.map_length) fail("a pixel is not in the colour map");
    return tga_color(&file[header.map_offset + entry * header.entry_bytes()], header.map_bits);
}

}  // namespace

bool is_tga(Bytes file) { return parse_tga_header(file).has_value(); }

ImageHeader read_tga_header(Bytes file) {
    const TgaHeader header = parse_tga_header(file).value();
    const Size size = checked_image_size(header.width, header.height);
    constexpr std::size_t longest_run = 128;
    const std::size_t least = header.is_run_length ? size.area() / longest_run * (1 + header.pixel_bytes())
                                                   : size.area() * header.pixel_bytes();
    if (file.size() < header.pixel_offset() + least) {
        fail("{} bytes cannot hold {}x{} pixels", file.size(), size.width, size.height);
    }
    return {.size = size, .has_alpha = header.has_alpha(), .decode_cost = 3.0 * static_cast<double>(size.area())};
}

void decode_tga(Bytes file, const RowSink& sink) {
    const Size size = read_tga_header(file).size;
    const TgaHeader header = parse_tga_header(file).value();
    Bytes pixels = file.subspan(header.pixel_offset());
    Buffer<std::uint8_t> expanded;
    if (header.is_run_length) pixels = expanded = expand_tga_runs(pixels, size.area(), header.pixel_bytes());

    const auto pixel_at = [&](int x, int y) {
        const std::size_t row = header.is_from_top ? y : size.height - 1 - y;
        const std::size_t column = header.is_from_right ? size.width - 1 - x : x;
        return tga_pixel(header, file, &pixels[(row * size.width + column) * header.pixel_bytes()]);
    };
    send_rows(size, header.has_alpha(), pixel_at, sink);
}

}  // namespace tondo
