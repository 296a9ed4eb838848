#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"
#include "image/codecs/png.hpp"

namespace tondo {
namespace {

using png::Chunks;

/// The pixels that one pass of interlacing holds.
struct Lattice {
    int first_x, first_y, step_x, step_y;

    Size size_in(Size image) const {
        return {(image.width - first_x + step_x - 1) / step_x, (image.height - first_y + step_y - 1) / step_y};
    }
};

constexpr std::array<Lattice, 7> adam7{
    {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};

/// Each row begins with a byte that names its filter, unless it is empty.
std::size_t filtered_bytes(const Chunks& chunks, Size pass) {
    return pass.width == 0 ? 0 : (1 + chunks.row_bytes(pass.width)) * pass.height;
}

std::size_t filtered_bytes(const Chunks& chunks) {
    if (!chunks.interlaced) return filtered_bytes(chunks, chunks.size);
    std::size_t total = 0;
    for (const Lattice& lattice : adam7) total += filtered_bytes(chunks, lattice.size_in(chunks.size));
    return total;
}

/// The filtered rows, and at least `png::row_padding` bytes more.
Buffer<std::uint8_t> inflate_rows(const Chunks& chunks) {
    std::span<const std::uint8_t> stream = chunks.data.front();
    Buffer<std::uint8_t> joined;
    if (chunks.data.size() > 1) {
        joined.resize(chunks.data_bytes);
        std::uint8_t* end = joined.data();
        for (const auto part : chunks.data) end = std::ranges::copy(part, end).out;
        stream = joined;
    }

    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater) throw std::bad_alloc();
    // Some writers store a little more than the rows, which other readers accept.
    const std::size_t needed = filtered_bytes(chunks);
    Buffer<std::uint8_t> rows(needed + chunks.row_bytes(chunks.size.width) + 1024);
    std::size_t inflated = 0;
    if (libdeflate_zlib_decompress(inflater.get(), stream.data(), stream.size(), rows.data(), rows.size(), &inflated) !=
        LIBDEFLATE_SUCCESS) {
        fail("the compressed pixels are damaged");
    }
    if (inflated < needed) fail("the pixels end after {} of {} bytes", inflated, needed);
    return rows;
}

enum class Pixels : bool { rgba, as_stored };

void decode_pass(const Chunks& chunks, Pixels form, Size pass, const std::uint8_t* filtered, const RowSink& sink) {
    const std::size_t row_bytes = chunks.row_bytes(pass.width);
    std::vector<std::uint8_t> row(row_bytes + png::row_padding);
    std::vector<std::uint8_t> above(row.size());
    png::PixelExpander expander(chunks);
    for (int y = 0; y < pass.height; ++y, filtered += 1 + row_bytes) {
        const auto filter = static_cast<png::Filter>(*filtered);
        png::unfilter_row(filter, chunks.row_bytes(1), {filtered + 1, row_bytes}, above.data(), row.data());
        sink(y, form == Pixels::rgba ? expander.expand(row.data(), pass.width) : std::span(row).first(row_bytes));
        row.swap(above);
    }
}

void decode_interlaced(const Chunks& chunks, Pixels form, const std::uint8_t* filtered, const RowSink& sink) {
    Image<std::uint8_t> image(chunks.size, form == Pixels::rgba ? 4 : static_cast<int>(chunks.row_bytes(1)));
    for (const Lattice& lattice : adam7) {
        const Size pass = lattice.size_in(chunks.size);
        if (pass.area() == 0) continue;
        decode_pass(chunks, form, pass, filtered, [&](int y, std::span<const std::uint8_t> pixels) {
            const int image_y = lattice.first_y + y * lattice.step_y;
            for (int x = 0; x < pass.width; ++x) {
                std::copy_n(&pixels[image.channels * x], image.channels,
                            image.at(lattice.first_x + x * lattice.step_x, image_y));
            }
        });
        filtered += filtered_bytes(chunks, pass);
    }
    for (int y = 0; y < image.size.height; ++y) sink(y, {image.at(0, y), image.at(0, y + 1)});
}

void decode_chunks(const Chunks& chunks, Pixels form, const RowSink& sink) {
    const Buffer<std::uint8_t> filtered = inflate_rows(chunks);
    if (chunks.interlaced) {
        decode_interlaced(chunks, form, filtered.data(), sink);
    } else {
        decode_pass(chunks, form, chunks.size, filtered.data(), sink);
    }
}

}  // namespace

ImageHeader read_png_header(std::span<const std::uint8_t> file) {
    const Chunks chunks = png::read_chunks(file);
    return {.size = chunks.size,
            .has_alpha = chunks.channels % 2 == 0 || !chunks.transparency.empty(),
            .decode_cost = 3.0 * chunks.data_bytes + 3.0 * chunks.size.area()};
}

void decode_png(std::span<const std::uint8_t> file, const RowSink& sink) {
    decode_chunks(png::read_chunks(file), Pixels::rgba, sink);
}

Image<float> decode_deep_png(std::span<const std::uint8_t> file) {
    const Chunks chunks = png::read_chunks(file);
    Image<float> image(chunks.size, chunks.channels);
    decode_chunks(chunks, Pixels::as_stored, [&](int y, std::span<const std::uint8_t> bytes) {
        for (std::size_t sample = 0; sample < bytes.size() / 2; ++sample) {
            image.at(0, y)[sample] = static_cast<float>(png::read_big_endian(bytes.subspan(2 * sample, 2))) / 65535;
        }
    });
    return image;
}

}  // namespace tondo
