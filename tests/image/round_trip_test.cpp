// Properties of the lossless codecs, over seeded random pictures.

#include <array>
#include <bit>

#include "image/codecs/decoders.hpp"
#include "image/encode.hpp"
#include "image/samples.hpp"

namespace tondo::test {
namespace {

class RoundTrip : public testing::TestWithParam<int> {
protected:
    /// Of any small size, with runs of any length, so that filters and compression meet every case.
    template <class Sample, class Draw>
    Image<Sample> picture(int channels, const Draw& draw) {
        const auto side = [&] { return static_cast<int>(1 + random() % 70); };
        Image<Sample> image({side(), side()}, channels);
        const unsigned run = 1 + random() % 20;
        Sample value = draw();
        for (Sample& sample : image.values) sample = value = random() % run == 0 ? draw() : value;
        return image;
    }
    Image<std::uint8_t> bytes(int channels) {
        return picture<std::uint8_t>(channels, [&] { return static_cast<std::uint8_t>(random()); });
    }
    Image<float> floats(int channels) {
        return picture<float>(channels,
                              [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(random() & 0xFEFFFFFF)); });
    }

    std::mt19937 random{static_cast<unsigned>(GetParam())};
};

TEST_P(RoundTrip, PngKeepsEverySample) {
    const Image<std::uint8_t> image = bytes(4);
    EXPECT_TRUE(decode_image(encode_png(image, SampleMeaning::srgb)) == image);

    const auto deep = picture<std::uint16_t>(1, [&] { return static_cast<std::uint16_t>(random()); });
    const Image<float> levels = decode_deep_png(encode_png(deep));
    ASSERT_EQ(levels.size, deep.size);
    for (std::size_t at = 0; at < deep.values.size(); ++at)
        ASSERT_EQ(std::lround(levels.values[at] * 65535), deep.values[at]);
}

TEST_P(RoundTrip, LosslessWebpKeepsEveryVisiblePixel) {
    Image<std::uint8_t> image = bytes(4);
    for (std::size_t alpha = 3; alpha < image.values.size(); alpha += 4) image.values[alpha] |= 1;
    EXPECT_TRUE(decode_image(encode_webp(image, 100)) == image);
}

TEST_P(RoundTrip, ExrAndNpyKeepEveryBit) {
    const Image<float> image = floats(3);
    EXPECT_TRUE(decode_exr_channels(encode_exr(image, std::array{"R", "G", "B"})).planes ==
                Channels::of(image, true).planes);

    Buffer<std::uint8_t> file = npy_header(image);
    std::ranges::copy(bytes_of(image), std::back_inserter(file));
    EXPECT_TRUE(decode_npy(file) == image);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RoundTrip, testing::Range(0, 12));

}  // namespace
}  // namespace tondo::test
