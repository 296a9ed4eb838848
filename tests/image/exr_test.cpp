// OpenEXR's C++ interface writes the files to decode, and reads those encoded.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <array>
#include <string>

#include "image/encode.hpp"
#include "image/samples.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

using Names = std::vector<std::string>;

constexpr Size exr_size{45, 37};

struct ExrStorage {
    Imf::PixelType type = Imf::FLOAT;
    Imf::Compression compression = Imf::ZIP_COMPRESSION;
    bool is_tiled = false;
    Imf::LineOrder order = Imf::INCREASING_Y;
};

template <class Sample>
Imf::FrameBuffer slices_of(const Image<Sample>& image, const Names& names, Imf::PixelType type,
                           const Imath::Box2i& window) {
    Imf::FrameBuffer slices;
    const std::size_t stride = image.channels * sizeof(Sample);
    for (const Sample* first = image.values.data(); const std::string& name : names) {
        slices.insert(name, Imf::Slice::Make(type, first++, window, stride, stride * image.size.width));
    }
    return slices;
}

/// Whole numbers that a half holds exactly.
Image<float> samples_for(const Names& names) { return noise<float>(exr_size, static_cast<int>(names.size()), 2000); }

SharedBytes write_with_openexr(const Names& names, const ExrStorage& storage = {}) {
    const Imath::Box2i window({-7, 5}, {exr_size.width - 8, exr_size.height + 4});
    Imf::Header header(window, window, 1, {0, 0}, 1, storage.order, storage.compression);
    for (const std::string& name : names) header.channels().insert(name, Imf::Channel(storage.type));
    const Image<float> floats = samples_for(names);
    Image<half> halves(exr_size, floats.channels);
    std::ranges::copy(floats.values, halves.values.begin());
    const Imf::FrameBuffer slices = storage.type == Imf::HALF ? slices_of(halves, names, storage.type, window)
                                                              : slices_of(floats, names, storage.type, window);
    const Scratch scratch;
    const auto path = scratch / "image.exr";
    if (storage.is_tiled) {
        header.setTileDescription(Imf::TileDescription(16, 10));
        Imf::TiledOutputFile file(path.c_str(), header);
        file.setFrameBuffer(slices);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file(path.c_str(), header);
        file.setFrameBuffer(slices);
        file.writePixels(exr_size.height);
    }
    return read_file(path);
}

template <class Sample>
Image<Sample> read_with_openexr(std::span<const std::uint8_t> bytes, const Names& names, Imf::PixelType type) {
    const Scratch scratch;
    write_file(scratch / "image.exr", bytes);
    Imf::InputFile file((scratch / "image.exr").c_str());
    for (const std::string& name : names) EXPECT_EQ(file.header().channels()[name].type, type);
    Image<Sample> image(exr_size, static_cast<int>(names.size()));
    file.setFrameBuffer(slices_of(image, names, type, file.header().dataWindow()));
    file.readPixels(0, exr_size.height - 1);
    return image;
}

/// Whether red, green and blue decode from the channels at `places` in `names`.
bool decodes_from(const Names& names, std::array<int, 3> places, const ExrStorage& storage = {}) {
    const Image<float> samples = samples_for(names);
    Image<float> expected(exr_size, 3);
    for (std::size_t index = 0; index < expected.values.size(); ++index) {
        expected.values[index] = samples.values[index / 3 * names.size() + places[index % 3]];
    }
    return decode_linear(write_with_openexr(names, storage).bytes) == expected;
}

TEST(Exr, ReadsScanlinesAndTilesOfHalvesAndFloats) {
    for (const auto type : {Imf::HALF, Imf::FLOAT}) {
        for (const auto compression : {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION,
                                       Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::PXR24_COMPRESSION}) {
            for (const bool is_tiled : {false, true}) {
                SCOPED_TRACE(testing::Message() << type << ' ' << compression << ' ' << is_tiled);
                const ExrStorage storage{type, compression, is_tiled};
                EXPECT_TRUE(decodes_from({"R", "G", "B"}, {0, 1, 2}, storage));
                EXPECT_TRUE(decodes_from({"R", "G", "B", "A"}, {0, 1, 2}, storage));
                EXPECT_TRUE(decodes_from({"Y"}, {0, 0, 0}, storage));
            }
        }
    }
    EXPECT_TRUE(decodes_from({"R", "G", "B"}, {0, 1, 2}, {.order = Imf::DECREASING_Y}));
}

TEST(Exr, FindsTheColourAmongOtherChannels) {
    EXPECT_TRUE(decodes_from({"Albedo.R", "Albedo.G", "Albedo.B", "R", "G", "B", "Z"}, {3, 4, 5}));
    EXPECT_TRUE(decodes_from({"View.Combined.R", "View.Combined.G", "View.Combined.B", "View.Depth.Z"}, {0, 1, 2}));
    EXPECT_TRUE(decodes_from({"A", "Y"}, {1, 1, 1}));
    EXPECT_TRUE(decodes_from({"Z"}, {0, 0, 0}));
    EXPECT_THAT([] { decode_linear(write_with_openexr({"U", "V"}).bytes); },
                fails_with("no channels named R, G and B"));
    EXPECT_THAT([] { decode_linear(write_with_openexr({"Y", "RY", "BY"}).bytes); }, fails_with("chroma"));
}

TEST(Exr, OpenExrReadsWhatIsEncoded) {
    Image<float> color = noise<float>(exr_size, 4, 1 << 24);
    for (float& value : color.values) value = value / 7 - 1000;
    const auto color_file = encode_exr(color, std::array{"R", "G", "B", "A"});
    EXPECT_TRUE(read_with_openexr<float>(color_file, {"R", "G", "B", "A"}, Imf::FLOAT) == color);

    for (const std::uint32_t largest : {3U, UINT32_MAX}) {  // the second does not compress
        const auto ids = noise<std::uint32_t>(exr_size, 1, largest);
        EXPECT_TRUE(read_with_openexr<std::uint32_t>(encode_exr(ids, std::array{"id"}), {"id"}, Imf::UINT) == ids);
    }
}

}  // namespace
}  // namespace tondo::test
