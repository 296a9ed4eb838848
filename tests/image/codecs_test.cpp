// What holds for every format.

#include <array>
#include <string>

#include "base/parallel.hpp"
#include "image/encode.hpp"
#include "image/samples.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

Buffer<std::uint8_t> encode_as(const std::string& format, Size size) {
    const auto image = noise<std::uint8_t>(size, 4, 31);
    if (format == "png") return encode_png(image, SampleMeaning::data);
    if (format == "jpeg") return encode_jpeg(image, 90);
    if (format == "exr") return encode_exr(noise<float>(size, 3, 31), std::array{"R", "G", "B"});
    return encode_webp(image, format == "lossless_webp" ? 100 : 90);
}

class EveryFormat : public testing::TestWithParam<std::string> {};

TEST_P(EveryFormat, HasItsSizeInItsHeader) {
    const ImageHeader header = read_image_header(encode_as(GetParam(), {19, 23}));
    EXPECT_EQ(header.size, (Size{19, 23}));
    EXPECT_EQ(header.is_float, GetParam() == "exr");
    EXPECT_GT(header.decode_cost, 0);
}

TEST_P(EveryFormat, EncodesTheSameBytesOnAnyNumberOfThreads) {
    const auto encode_on = [](int threads) {
        Buffer<std::uint8_t> file;
        with_threads(threads, [&] { file = encode_as(GetParam(), {40, 900}); });
        return file;
    };
    EXPECT_TRUE(encode_on(2) == encode_on(1));
    EXPECT_TRUE(encode_on(7) == encode_on(1));
}

TEST_P(EveryFormat, IsQuietlyRefusedWhenCut) {
    constexpr std::size_t pixel_free_tail = 4;  // an end marker or padding
    const auto file = encode_as(GetParam(), {9, 20});
    testing::internal::CaptureStderr();
    for (std::size_t length = 0; length + pixel_free_tail < file.size(); ++length) {
        EXPECT_TRUE(is_refused(Bytes(file.begin(), file.begin() + length))) << length << " of " << file.size();
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_P(EveryFormat, QuietlyDecodesOrIsRefusedWhenAByteIsChanged) {
    const auto file = encode_as(GetParam(), {9, 20});
    int refusals = 0;
    testing::internal::CaptureStderr();
    for (std::size_t offset = 0; offset < file.size(); ++offset) {
        for (const std::uint8_t flip : {0x01, 0xFF}) {
            Bytes damaged(file.begin(), file.end());
            damaged[offset] ^= flip;
            refusals += is_refused(damaged) ? 1 : 0;
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(refusals, 20);
}

INSTANTIATE_TEST_SUITE_P(Codecs, EveryFormat, testing::Values("png", "jpeg", "lossy_webp", "lossless_webp", "exr"),
                         [](const auto& test) { return test.param; });

TEST(Decode, SaysWhatItCanRead) {
    EXPECT_THAT([] { read_image_header({}); }, fails_with("empty"));
    EXPECT_THAT([] { read_image_header(bytes_from("<svg>")); }, fails_with("not a PNG, JPEG, WebP"));
    EXPECT_THAT([] { read_image_header(bytes_from("GIF89a")); }, fails_with("it is a GIF image"));
}

TEST(Npy, TheHeaderGivesTypeAndShapeAndAlignsTheValues) {
    const auto text_of = [](const Buffer<std::uint8_t>& header) {
        EXPECT_EQ(header.size() % 64, 0U);
        EXPECT_EQ(header[8] + 256U * header[9], header.size() - 10);
        return std::string(header.begin(), header.end());
    };
    const std::string color = text_of(npy_header(Image<float>({5, 3}, 4)));
    EXPECT_THAT(color, testing::StartsWith("\x93NUMPY\x01"));
    EXPECT_THAT(color, testing::HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (3, 5, 4), }"));
    EXPECT_THAT(color, testing::EndsWith(" \n"));
    EXPECT_THAT(text_of(npy_header(Image<std::uint32_t>({5, 3}, 1))),
                testing::HasSubstr("{'descr': '<u4', 'fortran_order': False, 'shape': (3, 5), }"));
}

}  // namespace
}  // namespace tondo::test
