#include <algorithm>
#include <functional>

#include "base/parallel.hpp"
#include "image/codecs/jpeg.hpp"
#include "image/encode.hpp"
#include "image/samples.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Bytes write_with_libjpeg(
    Image<std::uint8_t> image, J_COLOR_SPACE space,
    const std::function<void(j_compress_ptr)>& adjust = [](j_compress_ptr) {}) {
    JpegSession<jpeg_compress_struct> session;
    jpeg_compress_struct& codec = session.codec();
    jpeg_create_compress(&codec);
    Bytes file(1 << 16);
    unsigned char* start = file.data();
    unsigned long size = file.size();
    jpeg_mem_dest(&codec, &start, &size);
    codec.image_width = image.size.width;
    codec.image_height = image.size.height;
    codec.input_components = image.channels;
    codec.in_color_space = space;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, 98, TRUE);
    adjust(&codec);
    jpeg_start_compress(&codec, TRUE);
    for (int y = 0; y < image.size.height; ++y) {
        JSAMPROW row = image.at(0, y);
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    file.resize(size);
    return file;
}

Image<std::uint8_t> flat(std::initializer_list<std::uint8_t> pixel) {
    Image<std::uint8_t> image({16, 16}, static_cast<int>(pixel.size()));
    for (std::size_t index = 0; index < image.size.area(); ++index) {
        std::ranges::copy(pixel, &image.values[index * pixel.size()]);
    }
    return image;
}

TEST(Jpeg, ProgressiveAndBaselineFilesHoldTheSamePixels) {
    for (const Size size : {Size{1, 1}, Size{61, 37}}) {
        const auto image = noise<std::uint8_t>(size, 3, 255);
        const Bytes baseline = write_with_libjpeg(image, JCS_RGB);
        const Bytes progressive = write_with_libjpeg(image, JCS_RGB, jpeg_simple_progression);
        EXPECT_TRUE(decode_image(progressive) == decode_image(baseline));
        EXPECT_GT(read_image_header(progressive).decode_cost, read_image_header(baseline).decode_cost);
        EXPECT_FALSE(read_image_header(baseline).has_alpha);
    }
}

TEST(Jpeg, GreyFillsAllThreeChannels) {
    EXPECT_TRUE(decode_image(write_with_libjpeg(flat({77}), JCS_GRAYSCALE)) == flat({77, 77, 77, 255}));
}

TEST(Jpeg, InksAreReadAsAdobeStoresThemAndAsOthersDo) {
    // Full cyan, no magenta, some yellow, and a fifth of black.
    const auto expected = flat({0, 204, 160, 255});
    const auto inverted = flat({0, 255, 200, 204});
    const auto as_ycck = [](j_compress_ptr codec) { jpeg_set_colorspace(codec, JCS_YCCK); };
    const auto unmarked = [](j_compress_ptr codec) { codec->write_Adobe_marker = FALSE; };
    EXPECT_LE(largest_difference(decode_image(write_with_libjpeg(inverted, JCS_CMYK)), expected), 1);
    EXPECT_LE(largest_difference(decode_image(write_with_libjpeg(inverted, JCS_CMYK, as_ycck)), expected), 2);
    EXPECT_LE(
        largest_difference(decode_image(write_with_libjpeg(flat({255, 0, 55, 51}), JCS_CMYK, unmarked)), expected), 1);
}

TEST(Jpeg, StrayBytesBetweenSegmentsAreHarmless) {
    Bytes file = write_with_libjpeg(gradient({16, 16}), JCS_EXT_RGBX);
    const auto clean = decode_image(file);
    file.insert(std::ranges::search(file, Bytes{0xFF, 0xDA}).begin(), {1, 2, 3});
    testing::internal::CaptureStderr();
    EXPECT_TRUE(decode_image(file) == clean);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Jpeg, ACutProgressiveFileIsRefusedEvenBetweenScans) {
    const Bytes file = write_with_libjpeg(gradient({32, 32}), JCS_EXT_RGBX, jpeg_simple_progression);
    for (std::size_t length = 0; length < file.size(); ++length) {
        EXPECT_TRUE(is_refused(std::span(file).first(length))) << length;
    }
}

TEST(Jpeg, EndlessScansAreRefused) {
    Bytes file = write_with_libjpeg(flat({77}), JCS_GRAYSCALE, jpeg_simple_progression);
    const Bytes last_scan(std::ranges::find_end(file, Bytes{0xFF, 0xDA}).begin(), file.end() - 2);
    for (int copy = 0; copy < 300; ++copy) file.insert(file.end() - 2, last_scan.begin(), last_scan.end());
    EXPECT_THAT([&] { decode_image(file); }, fails_with("JPEG: there are more than 256 scans"));
}

TEST(Jpeg, EncodingKeepsThePictureAndQualityCostsBytes) {
    const auto image = gradient({61, 37});
    EXPECT_LE(largest_difference(decode_image(encode_jpeg(image, 95)), image), 4);
    const auto busy = noise<std::uint8_t>({400, 400}, 4, 255);  // outgrows the first output buffer
    EXPECT_EQ(decode_image(encode_jpeg(busy, 100)).size, busy.size);
    EXPECT_GT(encode_jpeg(busy, 100).size(), 2 * encode_jpeg(busy, 50).size());
}

TEST(Jpeg, BandsJoinIntoOnePicture) {
    // Over eight bands, so that the restart markers' numbers wrap; the last is short.
    auto image = gradient({61, 499});
    for (int y = 0; y < 499; ++y) {
        for (int x = 0; x < 61; ++x) image.at(x, y)[1] = image.at(x, y)[2] = static_cast<std::uint8_t>(y / 2);
    }
    for (const int quality : {89, 95}) {
        const Buffer<std::uint8_t> file = encode_jpeg(image, quality);
        EXPECT_LE(largest_difference(decode_image(file), image), 5);
        with_threads(1, [&] { EXPECT_TRUE(encode_jpeg(image, quality) == file); });
    }
}

TEST(Jpeg, TransparencyIsLaidOverWhite) {
    EXPECT_TRUE(decode_image(encode_jpeg(flat({9, 99, 0, 0}), 90)) == flat({255, 255, 255, 255}));
    EXPECT_TRUE(decode_image(encode_jpeg(flat({0, 0, 0, 51}), 100)) == flat({204, 204, 204, 255}));
}

TEST(WebP, TheHighestQualityIsLossless) {
    auto image = noise<std::uint8_t>({31, 17}, 4, 255);
    for (std::uint8_t& value : image.values) value |= 1;  // colour under an alpha of 0 is not kept
    const auto file = encode_webp(image, 100);
    EXPECT_TRUE(read_image_header(file).has_alpha);
    EXPECT_TRUE(decode_image(file) == image);
}

TEST(WebP, LossyFilesKeepThePictureAndExactAlpha) {
    auto image = gradient({61, 37});
    EXPECT_FALSE(read_image_header(encode_webp(image, 90)).has_alpha);
    image.at(5, 6)[3] = 123;
    const auto decoded = decode_image(encode_webp(image, 90));
    EXPECT_LE(largest_difference(decoded, image), 10);
    EXPECT_EQ(decoded.at(5, 6)[3], 123);
}

TEST(EightBitImages, AreSrgbWhenReadAsLinear) {
    const Image<float> linear = decode_linear(encode_webp(flat({0, 188, 255, 255}), 100));
    ASSERT_EQ(linear.channels, 3);
    EXPECT_THAT(std::vector<double>(linear.at(15, 15), linear.at(16, 15)),
                Pointwise(DoubleNear(1e-4), {0.0, 0.5029, 1.0}));
}

}  // namespace
}  // namespace tondo::test
