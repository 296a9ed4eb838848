#include <array>

#include "image/samples.hpp"
#include "support/scratch.hpp"
#include "support/zip.hpp"

namespace tondo::test {
namespace {

using namespace std::string_literals;

/// Each as 0xAARRGGBB, from the top row down.
std::vector<std::uint32_t> pixels_in(const std::string& file) {
    const Image<std::uint8_t> image = decode_image(bytes_from(file));
    std::vector<std::uint32_t> pixels;
    for (std::size_t at = 0; at < image.values.size(); at += 4) {
        const auto channel = [&](std::size_t index) -> std::uint32_t { return image.values[at + index]; };
        pixels.push_back(channel(3) << 24 | channel(0) << 16 | channel(1) << 8 | channel(2));
    }
    return pixels;
}

constexpr std::uint32_t red = 0xFFFF0000;
constexpr std::uint32_t blue = 0xFF0000FF;
/// Two rows of two.
const std::vector<std::uint32_t> blue_corner{red, red, red, blue};

/// With an id field, and a colour map of red and blue from entry 4 on.
std::string tga_file(int type, int bits, int descriptor, const std::string& data, int side = 2) {
    return "\2\1"s + static_cast<char>(type) + "\4\0\2\0\x18\0\0\0\0"s + little_endian(side, 2) +
           little_endian(side, 2) + static_cast<char>(bits) + static_cast<char>(descriptor) + "id\0\0\xFF\xFF\0\0"s +
           data;
}

std::string bmp_file(int bits, int compression, int height, const std::string& table, const std::string& data,
                     int width = 2) {
    return "BM" + little_endian(0, 8) + little_endian(54 + table.size(), 4) + little_endian(40, 4) +
           little_endian(width, 4) + little_endian(height, 4) + little_endian(1, 2) + little_endian(bits, 2) +
           little_endian(compression, 4) + std::string(20, '\0') + table + data;
}

const std::vector<std::string> tga_kinds{
    tga_file(2, 24, 0x20, "\0\0\xFF\0\0\xFF\0\0\xFF\xFF\0\0"s),
    tga_file(2, 16, 0x00, "\0\x7C\x1F\0\0\x7C\0\x7C"s),
    tga_file(10, 32, 0x28, "\x82\0\0\xFF\0\0\xFF\0\0\0"s),
    tga_file(1, 8, 0x10, "\5\4\4\4"),
    tga_file(9, 8, 0x30, "\x81\4\1\5\4"),
};

const std::string bmp_palette = "\0\0\xFF\0\xFF\0\0\0"s;
const std::vector<std::string> bmp_kinds{
    bmp_file(1, 0, 2, bmp_palette, "\x40\0\0\0\0\0\0\0"s),
    bmp_file(4, 0, 2, bmp_palette, "\x01\0\0\0\0\0\0\0"s),
    bmp_file(8, 0, -2, bmp_palette, "\0\0\0\0\0\1\0\0"s),
    bmp_file(8, 1, 2, bmp_palette, "\0\2\1\0\1\1\0\0\0\3\0\0\0\0\0\1"s),
    bmp_file(4, 2, 2, bmp_palette, "\2\x01\0\0\0\1"s),
    bmp_file(16, 0, -2, "", "\0\x7C\0\x7C\0\x7C\x1F\0"s),
    bmp_file(16, 3, -2, "\0\xF8\0\0\xE0\7\0\0\x1F\0\0\0"s, "\0\xF8\0\xF8\0\xF8\x1F\0"s),
    bmp_file(24, 0, 2, "", "\0\0\xFF\xFF\0\0..\0\0\xFF\0\0\xFF.."s),
    bmp_file(32, 0, -2, "", "\0\0\xFF\0\0\0\xFF\0\0\0\xFF\0\xFF\0\0\0"s),
    "BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0C\0\0\0\2\0\2\0\1\0\1\0\0\0\xFF\xFF\0\0\x40\0\0\0\0\0\0\0"s,
};

TEST(TgaAndBmp, EveryKindGivesTheSamePictureAndIsRefusedWhenCut) {
    for (const std::vector<std::string>& kinds : {tga_kinds, bmp_kinds}) {
        for (const std::string& file : kinds) {
            EXPECT_EQ(pixels_in(file), blue_corner) << "kind " << &file - kinds.data();
            for (std::size_t size = 0; size < file.size(); ++size)
                EXPECT_TRUE(is_refused(bytes_from(file.substr(0, size))));
        }
    }
}

TEST(TgaAndBmp, AlphaAndGreyAreKept) {
    EXPECT_THAT(pixels_in(tga_of(2, {0x80010203, 0x00040506})), testing::ElementsAre(0x80010203, 0x00040506));
    EXPECT_THAT(pixels_in(tga_file(3, 16, 8, "\x40\x80", 1)), testing::ElementsAre(0x80404040));
    EXPECT_THAT(pixels_in(bmp_file(32, 0, 1, "", "\3\2\1\x80", 1)), testing::ElementsAre(0x80010203));
}

TEST(TgaAndBmp, ASmallFileCannotClaimALargePicture) {
    for (const std::string& file :
         {tga_file(10, 24, 0, "\xFF...", 16000), bmp_file(8, 1, 16000, bmp_palette, "\0\1"s, 16000)}) {
        EXPECT_THAT([&] { read_image_header(bytes_from(file)); }, fails_with("cannot hold 16000x16000 pixels"));
    }
}

}  // namespace
}  // namespace tondo::test
