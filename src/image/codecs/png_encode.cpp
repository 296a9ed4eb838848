// Made for speed: every row takes the Up filter, and libdeflate its fastest level. The rows are filtered in parallel
// but deflated by one thread, since libdeflate makes only whole streams.

#include <libdeflate.h>

#include <algorithm>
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

Buffer<std::uint8_t> header_fields(Size size, int channels, std::uint8_t depth) {
    using enum png::ColorType;
    constexpr std::array color_types{grey, grey_alpha, rgb, rgba};
    Buffer<std::uint8_t> fields;
    append_big_endian(fields, size.width);
    append_big_endian(fields, size.height);
    // Then deflate, the usual filters, and no interlacing.
    fields.insert(fields.end(), {depth, static_cast<std::uint8_t>(color_types.at(channels - 1)), 0, 0, 0});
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

Buffer<std::uint8_t> deflate(const Buffer<std::uint8_t>& bytes) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!deflater) throw std::bad_alloc();
    Buffer<std::uint8_t> stream(libdeflate_zlib_compress_bound(deflater.get(), bytes.size()));
    stream.resize(libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), stream.data(), stream.size()));
    return stream;
}

template <class Sample>
Buffer<std::uint8_t> encode(const Image<Sample>& image, SampleMeaning meaning) {
    constexpr std::size_t largest_chunk = std::size_t{1} << 20;  // some readers refuse very long ones
    constexpr std::array<std::uint8_t, 1> perceptual_intent{0};
    const Buffer<std::uint8_t> stream = deflate(filter_rows(image));

    Buffer<std::uint8_t> file(png::signature.begin(), png::signature.end());
    file.reserve(stream.size() + 12 * (stream.size() / largest_chunk) + 128);
    append_chunk(file, "IHDR", header_fields(image.size, image.channels, 8 * sizeof(Sample)));
    if (meaning == SampleMeaning::srgb) append_chunk(file, "sRGB", perceptual_intent);
    for (std::size_t offset = 0; offset < stream.size(); offset += largest_chunk) {
        append_chunk(file, "IDAT", {&stream[offset], std::min(largest_chunk, stream.size() - offset)});
    }
    append_chunk(file, "IEND", {});
    return file;
}

}  // namespace

Buffer<std::uint8_t> encode_png(const Image<std::uint8_t>& image, SampleMeaning meaning) {
    return encode(image, meaning);
}

Buffer<std::uint8_t> encode_png(const Image<std::uint16_t>& image) { return encode(image, SampleMeaning::data); }

}  // namespace tondo
