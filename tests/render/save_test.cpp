#include <png.h>

#include <algorithm>

#include "image/decode.hpp"
#include "render/output_format.hpp"
#include "support/scratch.hpp"
#include "tondo/frame.hpp"

namespace tondo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Two pixels side by side.
template <class Sample>
Image<Sample> pair_of(std::initializer_list<Sample> values) {
    Image<Sample> image({2, 1}, static_cast<int>(values.size() / 2));
    std::ranges::copy(values, image.values.begin());
    return image;
}

class Save : public testing::Test {
protected:
    Save() {
        // The right pixel shows nothing.
        frame.color = pair_of<std::uint8_t>({200, 100, 50, 255, 0, 0, 0, 0});
        frame.linear = pair_of<float>({8, 0.5, 0.25, 1, 0, 0, 0, 0});
        frame.depth = pair_of<float>({2, 0});
        frame.distance = pair_of<float>({2.5006, 0});
        frame.normal = pair_of<float>({0.6, -0.8, 0, 0, 0, 0});
        frame.position = pair_of<float>({-1, 2, 300, 0, 0, 0});
        frame.albedo = pair_of<float>({0.5, 1, 0, 0, 0, 0});
        frame.uv = pair_of<float>({1, -0.8, 0, 0, 0, 0});
        frame.id = pair_of<std::uint32_t>({300, 0});
    }

    SharedBytes saved(const std::string& name, Pass pass = Pass::color) const {
        frame.save(scratch / name, pass, options);
        return read_file(scratch / name);
    }

    std::string saved_text(const std::string& name, Pass pass) const {
        return std::string(as_text(saved(name, pass).bytes));
    }

    std::vector<std::uint16_t> saved_in_16_bits(Pass pass) const {
        const SharedBytes file = saved("data.png", pass);
        png_image reader{.version = PNG_IMAGE_VERSION};
        EXPECT_TRUE(png_image_begin_read_from_memory(&reader, file.bytes.data(), file.bytes.size()));
        EXPECT_TRUE(reader.format & PNG_FORMAT_FLAG_LINEAR);
        std::vector<std::uint16_t> values(PNG_IMAGE_SIZE(reader) / 2);
        EXPECT_TRUE(png_image_finish_read(&reader, nullptr, values.data(), 0, nullptr));
        return values;
    }

    template <class Sample>
    void expect_npy(Pass pass, const std::string& type, const std::string& shape, const Image<Sample>& image) const {
        const std::string file = saved_text("pass.npy", pass);
        EXPECT_THAT(file, HasSubstr("'" + type + "', 'fortran_order': False, 'shape': " + shape));
        const std::string values(reinterpret_cast<const char*>(image.values.data()), 4 * image.values.size());
        EXPECT_EQ(file.substr(128), values);
    }

    Scratch scratch;
    Frame frame;
    Options options;
};

TEST_F(Save, EightBitFormatsHoldTheDisplayColour) {
    options.quality = 100;
    EXPECT_TRUE(decode_image(saved("a.png").bytes) == frame.color);
    EXPECT_TRUE(decode_image(saved("a.webp").bytes) == frame.color);
    EXPECT_TRUE(std::ranges::equal(saved("a.rgba").bytes, frame.color.values));
    const auto photograph = decode_image(saved("a.jpg").bytes);
    EXPECT_NEAR(photograph.at(0, 0)[2], 50, 3);
    EXPECT_NEAR(photograph.at(1, 0)[2], 255, 3);
}

TEST_F(Save, ExrHoldsValuesAsTheyAre) {
    EXPECT_THAT(decode_linear(saved("a.exr").bytes).values, ElementsAre(8, 0.5, 0.25, 0, 0, 0));
    EXPECT_TRUE(decode_linear(saved("a.exr", Pass::position).bytes) == frame.position);
    EXPECT_EQ(decode_linear(saved("a.exr", Pass::depth).bytes).values[0], 2);
    EXPECT_EQ(decode_linear(saved("a.exr", Pass::id).bytes).values[0], 300);
}

TEST_F(Save, NpyHasTheShapeAndTypeOfEachPass) {
    expect_npy(Pass::color, "<f4", "(1, 2, 4)", frame.linear);
    expect_npy(Pass::depth, "<f4", "(1, 2)", frame.depth);
    expect_npy(Pass::distance, "<f4", "(1, 2)", frame.distance);
    expect_npy(Pass::normal, "<f4", "(1, 2, 3)", frame.normal);
    expect_npy(Pass::position, "<f4", "(1, 2, 3)", frame.position);
    expect_npy(Pass::albedo, "<f4", "(1, 2, 3)", frame.albedo);
    expect_npy(Pass::uv, "<f4", "(1, 2, 3)", frame.uv);
    expect_npy(Pass::id, "<u4", "(1, 2)", frame.id);
}

TEST_F(Save, NormalsAreHalvedAndShiftedAndAlbedoIsSrgb) {
    frame.normal = pair_of<float>({0.6, -0.64, 0.48, 0, 0, 0});
    const auto normals = ElementsAre(204, 46, 189, 255, 0, 0, 0, 255);
    EXPECT_THAT(decode_image(saved("a.png", Pass::normal).bytes).values, normals);
    EXPECT_THAT(saved("a.rgba", Pass::normal).bytes, normals);
    EXPECT_THAT(saved_text("a.png", Pass::normal), Not(HasSubstr("sRGB")));
    EXPECT_THAT(decode_image(saved("a.png", Pass::albedo).bytes).values, ElementsAre(188, 255, 0, 255, 0, 0, 0, 255));
}

TEST_F(Save, LengthsIdsAndUvsTakeSixteenBits) {
    EXPECT_THAT(saved_in_16_bits(Pass::depth), ElementsAre(2000, 0));
    EXPECT_THAT(saved_in_16_bits(Pass::distance), ElementsAre(2501, 0));
    EXPECT_THAT(saved_in_16_bits(Pass::id), ElementsAre(300, 0));
    EXPECT_THAT(saved_in_16_bits(Pass::uv), ElementsAre(65535, 13107, 0, 0, 0, 0));
    frame.depth.values = {65.535, 0.0001};
    EXPECT_THAT(saved_in_16_bits(Pass::depth), ElementsAre(65535, 1));
}

TEST_F(Save, OverflowWritesNothingAndNamesAScaleThatFits) {
    frame.depth.values[0] = 123;
    frame.id.values[0] = 65536;
    EXPECT_THAT([&] { saved("far.png", Pass::depth); }, fails_with("use --depth-scale 530 or less"));
    EXPECT_THAT([&] { saved("many.png", Pass::id); }, fails_with("many.png: the id 65536 is over 65535"));
    EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
    options.depth_scale = 530;
    EXPECT_THAT(saved_in_16_bits(Pass::depth), ElementsAre(123 * 530, 0));
}

TEST_F(Save, APassThatIsAbsentMisshapenOrUnfitIsAUsageError) {
    EXPECT_THAT([&] { saved("a.png", Pass::position); },
                fails_with<UsageError>("png cannot hold the position pass; use exr or npy"));
    EXPECT_THAT([&] { saved("a.jpg", Pass::depth); }, fails_with<UsageError>("use png, exr or npy"));
    frame.linear = {};
    EXPECT_THAT([&] { saved("a.exr"); }, fails_with<UsageError>("rendered without the color pass"));
    frame.normal = frame.depth;
    EXPECT_THAT([&] { saved("a.png", Pass::normal); }, fails_with<UsageError>("must have 3 values a pixel"));
    EXPECT_THAT([] { check_format_holds(FileFormat::webp, Pass::color, {16384, 1}); }, fails_with<UsageError>("16383"));
}

TEST(OutputFormat, ComesFromTheOptionOrElseTheExtension) {
    EXPECT_EQ(output_format("a.b/shot.PNG", {}), FileFormat::png);
    EXPECT_EQ(output_format("shot.jpeg", {}), FileFormat::jpg);
    EXPECT_EQ(output_format("-", {}), FileFormat::png);
    EXPECT_EQ(output_format("shot.png", {.format = FileFormat::rgba}), FileFormat::rgba);
    EXPECT_THAT([] { output_format("shot.pgn", {}); }, fails_with<UsageError>("shot.pgn: unknown format 'pgn'"));
    EXPECT_THAT([] { output_format("shot", {}); }, fails_with<UsageError>("no extension"));
}

}  // namespace
}  // namespace tondo::test
