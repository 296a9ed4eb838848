// libpng, which the product does not use, writes the files to decode and reads those encoded.

#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "image/encode.hpp"
#include "image/samples.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

struct Kind {
    int color_type;
    int channels;
    int depth;
};

struct Storage {
    Kind kind;
    int filter = PNG_FILTER_NONE;
    int interlace = PNG_INTERLACE_NONE;
    bool with_transparency = false;  ///< For a palette, alphas for its first half; else the first pixel's colour.
};

std::array<int, 4> palette_entry(int index, const Storage& storage) {
    const bool has_alpha = storage.with_transparency && index < (1 << storage.kind.depth) / 2;
    return {index, 255 - index, index * 7 % 256, has_alpha ? index : 255};
}

void set_palette(png_structp png, png_infop info, const Storage& storage) {
    const int count = 1 << storage.kind.depth;
    std::vector<png_color> colors;
    Bytes alphas;
    for (int index = 0; index < count; ++index) {
        const auto [red, green, blue, alpha] = palette_entry(index, storage);
        colors.emplace_back(red, green, blue);
        alphas.push_back(alpha);
    }
    png_set_PLTE(png, info, colors.data(), count);
    if (storage.with_transparency) png_set_tRNS(png, info, alphas.data(), count / 2, nullptr);
}

Bytes write_with_libpng(Image<std::uint16_t> samples, const Storage& storage) {
    Bytes file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
        Bytes& bytes = *static_cast<Bytes*>(png_get_io_ptr(writer));
        bytes.insert(bytes.end(), data, data + size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_compression_buffer_size(png, 500);  // several IDAT chunks
    png_set_IHDR(png, info, samples.size.width, samples.size.height, storage.kind.depth, storage.kind.color_type,
                 storage.interlace, 0, 0);
    png_set_filter(png, 0, storage.filter);
    png_set_gAMA(png, info, 1.0);
    if (storage.kind.color_type == PNG_COLOR_TYPE_PALETTE) {
        set_palette(png, info, storage);
    } else if (storage.with_transparency) {
        const auto first = [&](int channel) { return samples.values[channel % samples.channels]; };
        const png_color_16 clear{0, first(0), first(1), first(2), first(0)};
        png_set_tRNS(png, info, nullptr, 0, &clear);
    }

    Bytes narrow(samples.values.begin(), samples.values.end());
    std::vector<png_bytep> rows(samples.size.height);
    for (int y = 0; y < samples.size.height; ++y) {
        rows[y] = storage.kind.depth == 16 ? reinterpret_cast<png_bytep>(samples.at(0, y))
                                           : &narrow[samples.at(0, y) - samples.at(0, 0)];
    }
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_PACKING | PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

/// What the standard says that the samples mean.
Image<std::uint8_t> meaning_of(const Image<std::uint16_t>& samples, const Storage& storage) {
    const int channels = samples.channels;
    const int largest = (1 << storage.kind.depth) - 1;
    Image<std::uint8_t> image(samples.size, 4);
    for (std::size_t pixel = 0; pixel < samples.size.area(); ++pixel) {
        const std::uint16_t* stored = &samples.values[pixel * channels];
        const auto scaled = [&](int channel) { return (stored[channel] * 255 + largest / 2) / largest; };
        std::array rgba{scaled(0), scaled(channels >= 3 ? 1 : 0), scaled(channels >= 3 ? 2 : 0), 255};
        if (channels % 2 == 0) rgba[3] = scaled(channels - 1);
        if (storage.with_transparency && std::equal(stored, stored + channels, samples.values.begin())) rgba[3] = 0;
        if (storage.kind.color_type == PNG_COLOR_TYPE_PALETTE) rgba = palette_entry(stored[0], storage);
        std::ranges::copy(rgba, &image.values[4 * pixel]);
    }
    return image;
}

void expect_decodes(Size size, const Storage& storage) {
    const auto samples = noise<std::uint16_t>(size, storage.kind.channels, (1 << storage.kind.depth) - 1);
    const Bytes file = write_with_libpng(samples, storage);
    EXPECT_TRUE(decode_image(file) == meaning_of(samples, storage))
        << size.width << 'x' << size.height << ", filter " << storage.filter << ", interlace " << storage.interlace;
    EXPECT_EQ(read_image_header(file).has_alpha, storage.with_transparency || storage.kind.channels % 2 == 0);
}

template <class Sample>
Image<Sample> read_with_libpng(std::span<const std::uint8_t> file, int channels, png_uint_32 format) {
    png_image reader{.version = PNG_IMAGE_VERSION};
    EXPECT_TRUE(png_image_begin_read_from_memory(&reader, file.data(), file.size()));
    EXPECT_EQ(reader.format, format);
    Image<Sample> image({static_cast<int>(reader.width), static_cast<int>(reader.height)}, channels);
    EXPECT_TRUE(png_image_finish_read(&reader, nullptr, image.values.data(), 0, nullptr));
    EXPECT_EQ(reader.warning_or_error, 0U);
    return image;
}

/// A small RGB file with one byte of its IHDR chunk changed, and the checksum made to match.
Bytes with_header_byte(int field_offset, std::uint8_t value) {
    Bytes file = write_with_libpng(noise<std::uint16_t>({4, 4}, 3, 255), {{PNG_COLOR_TYPE_RGB, 3, 8}});
    file[16 + field_offset] = value;
    png_save_uint_32(&file[29], libdeflate_crc32(0, &file[12], 17));
    return file;
}

class PngKind : public testing::TestWithParam<Kind> {};

TEST_P(PngKind, DecodesWithEveryFilterAndInterlacing) {
    for (const int filter : {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH}) {
        for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
            for (const Size size : {Size{1, 1}, Size{1, 9}, Size{3, 2}, Size{67, 41}}) {
                expect_decodes(size, {GetParam(), filter, interlace});
                if (GetParam().channels % 2 == 1) expect_decodes(size, {GetParam(), filter, interlace, true});
            }
        }
    }
}

constexpr Kind all_kinds[] = {
    {PNG_COLOR_TYPE_GRAY, 1, 1},    {PNG_COLOR_TYPE_GRAY, 1, 2},    {PNG_COLOR_TYPE_GRAY, 1, 4},
    {PNG_COLOR_TYPE_GRAY, 1, 8},    {PNG_COLOR_TYPE_GRAY, 1, 16},   {PNG_COLOR_TYPE_PALETTE, 1, 1},
    {PNG_COLOR_TYPE_PALETTE, 1, 2}, {PNG_COLOR_TYPE_PALETTE, 1, 4}, {PNG_COLOR_TYPE_PALETTE, 1, 8},
    {PNG_COLOR_TYPE_GA, 2, 8},      {PNG_COLOR_TYPE_GA, 2, 16},     {PNG_COLOR_TYPE_RGB, 3, 8},
    {PNG_COLOR_TYPE_RGB, 3, 16},    {PNG_COLOR_TYPE_RGBA, 4, 8},    {PNG_COLOR_TYPE_RGBA, 4, 16},
};

INSTANTIATE_TEST_SUITE_P(All, PngKind, testing::ValuesIn(all_kinds), [](const auto& test) {
    return "Type" + std::to_string(test.param.color_type) + "Depth" + std::to_string(test.param.depth);
});

TEST(Png, PaethBreaksTiesAsLibpngDoes) {
    const Storage storage{{PNG_COLOR_TYPE_RGBA, 4, 8}, PNG_FILTER_PAETH};
    const auto few_levels = noise<std::uint16_t>({128, 128}, 4, 9);
    EXPECT_TRUE(decode_image(write_with_libpng(few_levels, storage)) == meaning_of(few_levels, storage));
}

TEST(Png, RefusesHeadersThatDoNotFitTheData) {
    const auto decoding = [](int offset, std::uint8_t value) {
        return [=] { decode_image(with_header_byte(offset, value)); };
    };
    EXPECT_THAT(decoding(3, 0), fails_with("PNG: the size is 0x4"));
    EXPECT_THAT(decoding(0, 0x80), fails_with("the size is 2147483652x4"));
    EXPECT_THAT(decoding(6, 0x3F), fails_with("cannot hold 4x16132 pixels"));
    EXPECT_THAT(decoding(7, 5), fails_with("the pixels end after 52 of 65 bytes"));
    EXPECT_THAT(decoding(3, 3), fails_with("unknown filter"));
    EXPECT_THAT(decoding(8, 4), fails_with("no colour type 2 of 4 bits"));
    EXPECT_THAT(decoding(9, 3), fails_with("palette is missing"));
    EXPECT_THAT(decoding(12, 2), fails_with("interlace"));
}

TEST(Png, ChecksumsMatterForPixelsButNotForMetadata) {
    Bytes file = with_header_byte(3, 4);
    const auto spoil = [&](std::string_view chunk) { *std::ranges::search(file, chunk).end() ^= 1; };
    const Image<std::uint8_t> clean = decode_image(file);
    spoil("gAMA");
    EXPECT_TRUE(decode_image(file) == clean);
    spoil("IDAT");
    EXPECT_THAT([&] { decode_image(file); }, fails_with("checksum"));
}

TEST(Png, LibpngReadsWhatIsEncoded) {
    const auto rgba = noise<std::uint8_t>({700, 531}, 4, 255);  // more than one IDAT chunk
    EXPECT_TRUE(read_with_libpng<std::uint8_t>(encode_png(rgba, SampleMeaning::srgb), 4, PNG_FORMAT_RGBA) == rgba);
    const auto rgb = noise<std::uint8_t>({1, 1}, 3, 255);
    EXPECT_TRUE(read_with_libpng<std::uint8_t>(encode_png(rgb, SampleMeaning::data), 3, PNG_FORMAT_RGB) == rgb);
    const auto wide_grey = noise<std::uint16_t>({33, 7}, 1, 65535);
    EXPECT_TRUE(read_with_libpng<std::uint16_t>(encode_png(wide_grey), 1, PNG_FORMAT_LINEAR_Y) == wide_grey);
    const auto wide_rgb = noise<std::uint16_t>({33, 7}, 3, 65535);
    EXPECT_TRUE(read_with_libpng<std::uint16_t>(encode_png(wide_rgb), 3, PNG_FORMAT_LINEAR_RGB) == wide_rgb);
}

TEST(Png, BandsJoinIntoOneStreamWhateverTheThreads) {
    // Bands that are flat, smooth and noisy are each deflated in their own way.
    auto image = gradient({1000, 400});
    const auto busy = noise<std::uint8_t>({1000, 100}, 4, 255);
    std::ranges::copy(busy.values, image.at(0, 150));
    std::fill(image.at(0, 0), image.at(0, 100), 0);
    const Buffer<std::uint8_t> file = encode_png(image, SampleMeaning::srgb);
    EXPECT_TRUE(read_with_libpng<std::uint8_t>(file, 4, PNG_FORMAT_RGBA) == image);
    EXPECT_TRUE(decode_image(file) == image);  // which checks the stream's sum
    for (const int threads : {1, 5})
        with_threads(threads, [&] { EXPECT_TRUE(encode_png(image, SampleMeaning::srgb) == file); });
}

TEST(Png, TheBytesDoNotDependOnWhereTheEncoderLies) {
    Image<std::uint8_t> image({8, 8}, 4);
    std::ranges::fill(image.values, 0);
    const Buffer<std::uint8_t> file = encode_png(image, SampleMeaning::srgb);
    // Each takes the place that the last encoder had.
    std::vector<Buffer<std::uint8_t>> taken;
    for (int round = 0; round < 3000; ++round) {
        taken.emplace_back(60000);
        ASSERT_TRUE(encode_png(image, SampleMeaning::srgb) == file) << round;
    }
}

TEST(Png, OnlyColourIsMarkedAsSrgb) {
    const auto is_marked = [](SampleMeaning meaning) {
        const auto file = encode_png(gradient({4, 4}), meaning);
        return !std::ranges::search(file, std::string_view("sRGB")).empty();
    };
    EXPECT_TRUE(is_marked(SampleMeaning::srgb));
    EXPECT_FALSE(is_marked(SampleMeaning::data));
}

}  // namespace
}  // namespace tondo::test
