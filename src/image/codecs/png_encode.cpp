// Made for speed: every row takes the Up filter, and threads deflate bands of rows with ISA-L, whose streams can be
// joined. A picture with a palette goes to libdeflate, which packs more tightly.

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <memory>

#include "base/fail.hpp"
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

/// Some rows, deflated without regard to those before them.
struct Band {
    Buffer<std::uint8_t> deflated;
    std::uint32_t checksum = 1;  ///< Adler-32 of the filtered bytes.
    std::size_t filtered_size = 0;
};

/// A thread's memory for one band after another.
class BandEncoder {
public:
    template <class Sample>
    Band encode(const Image<Sample>& image, int first_row, int end_row) {
        const std::size_t samples = static_cast<std::size_t>(image.size.width) * image.channels;
        const std::size_t stride = 1 + samples * sizeof(Sample);
        const std::vector<Sample> zeros(first_row == 0 ? samples : 0);
        filtered_.resize(stride * (end_row - first_row));
        for (int y = first_row; y < end_row; ++y) {
            std::uint8_t* const row = &filtered_[(y - first_row) * stride];
            row[0] = static_cast<std::uint8_t>(png::Filter::up);
            subtract_rows<Sample>({image.at(0, y), samples}, y == 0 ? zeros.data() : image.at(0, y - 1), row + 1);
        }
        return {deflate_filtered(end_row == image.size.height),
                libdeflate_adler32(1, filtered_.data(), filtered_.size()), filtered_.size()};
    }

private:
    /// With no history, ISA-L 2.32 hashes its stream's address in place of the first bytes, so what it writes varies.
    /// The first byte therefore goes into a stored block, and is the history of the rest.
    Buffer<std::uint8_t> deflate_filtered(bool is_last) {
        const std::array<std::uint8_t, 6> stored{0, 1, 0, 0xFE, 0xFF, filtered_[0]};
        output_.resize(filtered_.size() + filtered_.size() / 8 + 1024);
        tables_.resize(ISAL_DEF_LVL1_MEDIUM);
        isal_deflate_init(stream_.get());
        stream_->next_in = filtered_.data() + 1;
        stream_->avail_in = static_cast<std::uint32_t>(filtered_.size() - 1);
        stream_->next_out = std::ranges::copy(stored, output_.data()).out;
        stream_->avail_out = static_cast<std::uint32_t>(output_.size() - stored.size());
        stream_->level = 1;
        stream_->level_buf = tables_.data();
        stream_->level_buf_size = static_cast<std::uint32_t>(tables_.size());
        stream_->flush = SYNC_FLUSH;
        stream_->end_of_stream = is_last ? 1 : 0;
        if (isal_deflate_set_dict(stream_.get(), filtered_.data(), 1) != COMP_OK ||
            isal_deflate(stream_.get()) != COMP_OK || stream_->avail_in > 0 || stream_->avail_out == 0)
            fail("the PNG could not be encoded: ISA-L did not take all of its rows");
        return {output_.data(), stream_->next_out};
    }

    std::unique_ptr<isal_zstream> stream_ = std::make_unique_for_overwrite<isal_zstream>();
    Buffer<std::uint8_t> filtered_;
    Buffer<std::uint8_t> tables_;
    Buffer<std::uint8_t> output_;
};

/// The Adler-32 sum of some bytes and then of the band's (RFC 1950).
std::uint32_t extend_checksum(std::uint32_t checksum, const Band& band) {
    constexpr std::uint64_t prime = 65521;
    const std::uint64_t sum_before = (checksum & 0xFFFFU) + prime - 1;
    const std::uint64_t sum = sum_before + (band.checksum & 0xFFFFU);
    const std::uint64_t sum_of_sums = (checksum >> 16U) + (band.checksum >> 16U) + band.filtered_size * sum_before;
    return static_cast<std::uint32_t>(sum % prime | sum_of_sums % prime << 16U);
}

/// The parts of one zlib stream.
template <class Sample>
std::vector<Buffer<std::uint8_t>> deflate_in_bands(const Image<Sample>& image) {
    constexpr std::size_t band_bytes = std::size_t{128} << 10;
    const auto [width, height] = image.size;
    const int rows = 1 + static_cast<int>(band_bytes / (sizeof(Sample) * width * image.channels));
    std::vector<Band> bands((height + rows - 1) / rows);
    std::vector<BandEncoder> encoders(thread_count());
    parallel_for(bands.size(), [&](std::size_t band, int worker) {
        const int first = static_cast<int>(band) * rows;
        bands[band] = encoders[worker].encode(image, first, std::min(first + rows, height));
    });

    std::vector<Buffer<std::uint8_t>> parts;
    std::uint32_t checksum = 1;
    for (Band& band : bands) {
        checksum = extend_checksum(checksum, band);
        parts.push_back(std::move(band.deflated));
    }
    // Deflate with a window of 32 KiB, at the fastest level.
    parts.front().insert(parts.front().begin(), {0x78, 0x01});
    append_big_endian(parts.back(), checksum);
    return parts;
}

/// Whoever asks for a palette wants a small file.
Buffer<std::uint8_t> deflate_tightly(const Buffer<std::uint8_t>& bytes) {
    constexpr int level = 5;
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
                                  std::span<const Buffer<std::uint8_t>> stream) {
    constexpr std::size_t largest_chunk = std::size_t{1} << 20;  // some readers refuse very long ones
    constexpr std::array<std::uint8_t, 1> perceptual_intent{0};
    Buffer<std::uint8_t> file(png::signature.begin(), png::signature.end());
    std::size_t size = 2048;  // for the other chunks
    for (const Buffer<std::uint8_t>& part : stream) size += part.size() + 12 * (1 + part.size() / largest_chunk);
    file.reserve(size);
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
    for (const Buffer<std::uint8_t>& part : stream) {
        for (std::size_t offset = 0; offset < part.size(); offset += largest_chunk)
            append_chunk(file, "IDAT", {&part[offset], std::min(largest_chunk, part.size() - offset)});
    }
    append_chunk(file, "IEND", {});
    return file;
}

template <class Sample>
Buffer<std::uint8_t> encode(const Image<Sample>& image, SampleMeaning meaning) {
    using enum png::ColorType;
    constexpr std::array color_types{grey, grey_alpha, rgb, rgba};
    return assemble_png(header_fields(image.size, color_types.at(image.channels - 1), 8 * sizeof(Sample)), meaning, {},
                        deflate_in_bands(image));
}

}  // namespace

Buffer<std::uint8_t> encode_png(const IndexedImage& image) {
    const auto depth = static_cast<std::uint8_t>(std::bit_ceil<unsigned>(std::bit_width(image.palette.size() - 1)));
    return assemble_png(header_fields(image.indices.size, png::ColorType::palette, depth), SampleMeaning::srgb,
                        image.palette, std::array{deflate_tightly(pack_index_rows(image.indices, depth))});
}

Buffer<std::uint8_t> encode_png(const Image<std::uint8_t>& image, SampleMeaning meaning) {
    return encode(image, meaning);
}

Buffer<std::uint8_t> encode_png(const Image<std::uint16_t>& image) { return encode(image, SampleMeaning::data); }

}  // namespace tondo
