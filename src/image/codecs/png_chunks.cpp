#include <libdeflate.h>

#include <bit>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/png.hpp"

namespace tondo::png {
namespace {

struct Chunk {
    std::string_view type;
    std::span<const std::uint8_t> content;
};

/// Reads the chunk at `offset`, and moves past it.
Chunk take_chunk(std::span<const std::uint8_t> file, std::size_t& offset) {
    constexpr std::size_t framing = 12;  // length, type and checksum
    const auto rest = file.subspan(offset);
    const std::size_t length = rest.size() >= framing ? read_big_endian(rest.first(4)) : 0;
    if (rest.size() < framing + length) fail("the file is cut short, in the chunk at byte {}", offset);

    const Chunk chunk{{reinterpret_cast<const char*>(&rest[4]), 4}, rest.subspan(8, length)};
    // Editors of metadata often leave its checksums wrong, and it changes no pixel.
    const bool is_metadata = (chunk.type[0] & 0x20) != 0 && chunk.type != "tRNS";
    if (!is_metadata && libdeflate_crc32(0, &rest[4], 4 + length) != read_big_endian(rest.subspan(8 + length, 4))) {
        fail("the chunk at byte {} is damaged: its checksum is wrong", offset);
    }
    offset += framing + length;
    return chunk;
}

/// 0 if the two do not go together.
int channel_count(ColorType color_type, unsigned depth) {
    if (!std::has_single_bit(depth) || depth > 16) return 0;
    switch (color_type) {
        case ColorType::grey:
            return 1;
        case ColorType::palette:
            return depth <= 8 ? 1 : 0;
        case ColorType::grey_alpha:
            return depth >= 8 ? 2 : 0;
        case ColorType::rgb:
            return depth >= 8 ? 3 : 0;
        case ColorType::rgba:
            return depth >= 8 ? 4 : 0;
    }
    return 0;
}

Chunks read_header_chunk(const Chunk& chunk) {
    const auto fields = chunk.content;
    if (chunk.type != "IHDR" || fields.size() != 13) fail("the file does not begin with an IHDR chunk");
    Chunks chunks;
    chunks.size = checked_image_size(read_big_endian(fields.first(4)), read_big_endian(fields.subspan(4, 4)));
    chunks.depth = fields[8];
    chunks.color_type = static_cast<ColorType>(fields[9]);
    chunks.channels = channel_count(chunks.color_type, fields[8]);
    chunks.interlaced = fields[12] == 1;
    if (chunks.channels == 0) fail("there is no colour type {} of {} bits", fields[9], fields[8]);
    if (fields[10] != 0 || fields[11] != 0 || fields[12] > 1) fail("unknown compression, filter or interlace method");
    return chunks;
}

/// A tRNS chunk that does not suit the colour type is ignored, as other readers do.
bool suits_as_transparency(const Chunks& chunks, std::size_t length) {
    if (chunks.color_type == ColorType::palette) return true;
    const bool has_alpha_channel = chunks.channels % 2 == 0;
    return !has_alpha_channel && length == 2 * static_cast<std::size_t>(chunks.channels);
}

}  // namespace

Chunks read_chunks(std::span<const std::uint8_t> file) {
    std::size_t offset = signature.size();
    Chunks chunks = read_header_chunk(take_chunk(file, offset));
    for (Chunk chunk = take_chunk(file, offset); chunk.type != "IEND"; chunk = take_chunk(file, offset)) {
        if (chunk.type == "IDAT") {
            chunks.data.push_back(chunk.content);
            chunks.data_bytes += chunk.content.size();
        } else if (chunk.type == "PLTE") {
            chunks.palette = chunk.content;
        } else if (chunk.type == "tRNS" && suits_as_transparency(chunks, chunk.content.size())) {
            chunks.transparency = chunk.content;
        }
    }
    if (chunks.color_type == ColorType::palette && chunks.palette.empty()) fail("the palette is missing");

    constexpr std::size_t best_deflate_ratio = 1032;  // 258 bytes in 2 bits
    if (chunks.data_bytes * best_deflate_ratio < chunks.row_bytes(chunks.size.width) * chunks.size.height) {
        fail("{} bytes of data cannot hold {}x{} pixels", chunks.data_bytes, chunks.size.width, chunks.size.height);
    }
    return chunks;
}

}  // namespace tondo::png
