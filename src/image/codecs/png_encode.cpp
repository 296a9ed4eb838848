// Made for speed: every row takes the Up filter, and libdeflate its fastest level. The rows are filtered in parallel
// but deflated by one thread, since libdeflate makes only whole streams.

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "base/parallel.hpp"
#include "image/codecs/png.hpp"
#include "image/encode.hpp"

namespace tondo {
namespace {

void append_big_endian(Buffer<std::uint8_t>& bytes, std::uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(Buffer<std::uint8_t>& file, std::string_view type, std::span<const std::uint8_t> content) {
    append_big_endian(file, static_cast<std::uint32_t>(content.size()));
    const std::size_t start = file.size();
    file.resize(start + type.size() + content.size());
    std::ranges::copy(content, std::ranges::copy(type, &file[start]).out);
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

Buffer<std::uint8_t> header_fields(Size size, png::ColorType color_type, std::uint8_t depth) {
    Buffer<std::uint8_t> fields;
    append_big_endian(fields, size.width);
    append_big_endian(fields, size.height);
    // Then deflate, the usual filters, and no interlacing.
    fields.insert(fields.end(), {depth, static_cast<std::uint8_t>(color_type), 0, 0, 0});
    return fields;
}

/// The difference of each byte, most significant first.
template <class Sample>
void subtract_rows(std::span<const Sample> row, const Sample* above, std::uint8_t* __restrict difference) {
    for (std::size_t index = 0; index < row.size(); ++index) {
        if constexpr (sizeof(Sample) == 2) *difference++ = (row[index] >> 8) - (above[index] >> 8);
        *difference++ = row[index] - above[index];
    }
}

template <class Sample>
Buffer<std::uint8_t> filter_rows(const Image<Sample>& image) {
    const std::size_t samples = static_cast<std::size_t>(image.size.width) * image.channels;
    const std::size_t stride = 1 + samples * sizeof(Sample);
    const std::vector<Sample> zeros(samples);
    Buffer<std::uint8_t> filtered(stride * image.size.height);
    parallel_ranges(image.size.height, 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            const Sample* row = &image.values[y * samples];
            filtered[y * stride] = static_cast<std::uint8_t>(png::Filter::up);
            subtract_rows<Sample>({row, samples}, y == 0 ? zeros.data() : row - samples, &filtered[y * stride + 1]);
        }
    });
    return filtered;
}

Buffer<std::uint8_t> deflate(const Buffer<std::uint8_t>& bytes, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!deflater) throw std::bad_alloc();
    Buffer<std::uint8_t> stream(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()));
    stream.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
}

/// Indices have no order, so their rows are not filtered.
Buffer<std::uint8_t> pack_index_rows(const Image<std::uint8_t>& indices, int depth) {
    const auto [width, height] = indices.size;
    const std::size_t stride = 1 + (static_cast<std::size_t>(width) * depth + 7) / 8;
    Buffer<std::uint8_t> rows(stride * height, 0);
    for (int y = 0; y < height; ++y) {
        std::uint8_t* const row = &rows[y * stride + 1];
        if (depth == 8) std::copy_n(indices.at(0, y), width, row);
        for (int x = 0; x < width && depth < 8; ++x)
            row[x * depth / 8] |= *indices.at(x, y) << (8 - depth - x * depth % 8);
    }
    return rows;
}

Buffer<std::uint8_t> assemble_png(const Buffer<std::uint8_t>& header, SampleMeaning meaning, const Palette& palette,
                                  const Buffer<std::uint8_t>& stream) {
    constexpr std::size_t largest_chunk = std::size_t{1} << 20;  // some readers refuse very long ones
    constexpr std::array<std::uint8_t, 1> perceptual_intent{0};
    Buffer<std::uint8_t> file(png::signature.begin(), png::signature.end());
    file.reserve(stream.size() + 12 * (stream.size() / largest_chunk) + 128);
    append_chunk(file, "IHDR", header);
    if (meaning == SampleMeaning::srgb) append_chunk(file, "sRGB", perceptual_intent);
    std::vector<std::uint8_t> colors;
    std::vector<std::uint8_t> alphas;
    for (const PackedColor color : palette) {
        for (const unsigned shift : {0, 8, 16}) colors.push_back(static_cast<std::uint8_t>(color >> shift));
        alphas.push_back(static_cast<std::uint8_t>(color >> 24U));
    }
    while (!alphas.empty() && alphas.back() == 255) alphas.pop_back();
    if (!colors.empty()) append_chunk(file, "PLTE", colors);
    if (!alphas.empty()) append_chunk(file, "tRNS", alphas);
    for (std::size_t offset = 0; offset < stream.size(); offset += largest_chunk) {
        append_chunk(file, "IDAT", {&stream[offset], std::min(largest_chunk, stream.size() - offset)});
    }
    append_chunk(file, "IEND", {});
    return file;
}

template <class Sample>
Buffer<std::uint8_t> encode(const Image<Sample>& image, SampleMeaning meaning) {
    using enum png::ColorType;
    constexpr std::array color_types{grey, grey_alpha, rgb, rgba};
    return assemble_png(header_fields(image.size, color_types.at(image.channels - 1), 8 * sizeof(Sample)), meaning, {},
                        deflate(filter_rows(image), 1));
}

}  // namespace

Buffer<std::uint8_t> encode_png(const IndexedImage& image) {
    // Whoever asks for a palette wants a small file.
    constexpr int level = 5;
    const auto depth = static_cast<std::uint8_t>(std::bit_ceil<unsigned>(std::bit_width(image.palette.size() - 1)));
    return assemble_png(header_fields(image.indices.size, png::ColorType::palette, depth), SampleMeaning::srgb,
                        image.palette, deflate(pack_index_rows(image.indices, depth), level));
}

Buffer<std::uint8_t> encode_png(const Image<std::uint8_t>& image, SampleMeaning meaning) {
    return encode(image, meaning);
}

Buffer<std::uint8_t> encode_png(const Image<std::uint16_t>& image) { return encode(image, SampleMeaning::data); }

}  // namespace tondo
