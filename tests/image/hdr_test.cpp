#include <string>

#include "image/samples.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

Bytes hdr_file(const std::string& resolution, const Bytes& pixels) {
    Bytes file = bytes_from("#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n" + resolution + "\n");
    file.insert(file.end(), pixels.begin(), pixels.end());
    return file;
}

std::vector<float> reds(const Image<float>& image) {
    std::vector<float> values;
    for (std::size_t index = 0; index < image.values.size(); index += 3) values.push_back(image.values[index]);
    return values;
}

/// Eight pixels. With an exponent of 136 each value is its mantissa.
const Bytes planar_scanline{2,
                            2,
                            0,
                            8,
                            /*red*/ 128 + 5,
                            7,
                            3,
                            1,
                            2,
                            3,
                            /*green*/ 128 + 8,
                            200,
                            /*blue*/ 128 + 8,
                            0,
                            /*exponent*/ 128 + 8,
                            136};

TEST(Hdr, AValueIsItsMantissaTimesAPowerOfTwo) {
    const Bytes file = hdr_file("-Y 1 +X 3", {128, 64, 32, 129, 9, 9, 9, 0, 128, 0, 0, 145});
    EXPECT_TRUE(read_image_header(file).is_float);
    EXPECT_THAT(decode_linear(file).values, ElementsAre(1, 0.5, 0.25, 0, 0, 0, 65536, 0, 0));
    EXPECT_THAT([&] { decode_image(file); }, fails_with("not Radiance HDR"));
}

TEST(Hdr, ReadsRunsByChannel) {
    const Image<float> image = decode_linear(hdr_file("-Y 1 +X 8", planar_scanline));
    EXPECT_THAT(reds(image), ElementsAre(7, 7, 7, 7, 7, 1, 2, 3));
    EXPECT_EQ(image.at(7, 0)[1], 200);
}

TEST(Hdr, ReadsTheOlderRunsOfWholePixels) {
    const Bytes file = hdr_file("-Y 1 +X 260", {200, 0, 0, 136, 1, 1, 1, 2, 1, 1, 1, 1, 150, 0, 0, 136});
    std::vector<float> expected(260, 200);
    expected.back() = 150;
    EXPECT_THAT(reds(decode_linear(file)), ElementsAreArray(expected));
}

TEST(Hdr, EveryOrientationGivesTheSamePicture) {
    // The picture is 1 2 3 above 4 5 6.
    const std::pair<std::string, Bytes> orders[] = {
        {"-Y 2 +X 3", {1, 2, 3, 4, 5, 6}}, {"-Y 2 -X 3", {3, 2, 1, 6, 5, 4}}, {"+Y 2 +X 3", {4, 5, 6, 1, 2, 3}},
        {"+Y 2 -X 3", {6, 5, 4, 3, 2, 1}}, {"+X 3 -Y 2", {1, 4, 2, 5, 3, 6}}, {"+X 3 +Y 2", {4, 1, 5, 2, 6, 3}},
        {"-X 3 -Y 2", {3, 6, 2, 5, 1, 4}}, {"-X 3 +Y 2", {6, 3, 5, 2, 4, 1}},
    };
    for (const auto& [resolution, order] : orders) {
        Bytes pixels;
        for (const std::uint8_t red : order) pixels.insert(pixels.end(), {red, 128, 0, 136});
        const Image<float> image = decode_linear(hdr_file(resolution, pixels));
        EXPECT_EQ(image.size, (Size{3, 2}));
        EXPECT_THAT(reds(image), ElementsAre(1, 2, 3, 4, 5, 6)) << resolution;
    }
}

TEST(Hdr, AHeaderMayHaveWindowsLineEnds) {
    const Bytes file = bytes_from("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\n\x80\x80\x80\x81");
    EXPECT_THAT(decode_linear(file).values, ElementsAre(1, 1, 1));
}

TEST(Hdr, SaysWhatIsWrong) {
    const auto decoding = [](const Bytes& file) { return [=] { decode_linear(file); }; };
    EXPECT_THAT(decoding(hdr_file("512 256", {})), fails_with("not followed by a size"));
    EXPECT_THAT(decoding(hdr_file("-Y 1 +Y 1", {})), fails_with("one axis twice"));
    EXPECT_THAT(decoding(hdr_file("-Y -1 +X 99999", {})), fails_with("the size is 99999x-1"));
    EXPECT_THAT(decoding(hdr_file("-Y 1 +X 9", planar_scanline)), fails_with("wrong length"));
    EXPECT_THAT(decoding(hdr_file("-Y 1 +X 8", {2, 2, 0, 8, 128 + 9, 1})), fails_with("does not fit"));
    EXPECT_THAT(decoding(hdr_file("-Y 1 +X 2", {1, 1, 1, 2})), fails_with("does not fit"));
    EXPECT_THAT(decoding(bytes_from("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n")), fails_with("only the format"));
}

TEST(Hdr, EveryCutIsRefused) {
    const Bytes file = hdr_file("-Y 1 +X 8", planar_scanline);
    for (std::size_t length = 0; length < file.size(); ++length) {
        EXPECT_TRUE(is_refused(Bytes(file.begin(), file.begin() + length))) << length;
    }
}

}  // namespace
}  // namespace tondo::test
