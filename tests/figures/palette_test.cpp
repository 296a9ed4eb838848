#include <gif_lib.h>
#include <png.h>

#include <set>

#include "base/parallel.hpp"
#include "image/encode.hpp"
#include "render/palettes.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"
#include "tondo/render_job.hpp"

namespace tondo::test {
namespace {

template <class Paint>
Image<std::uint8_t> painted(Size size, const Paint& paint) {
    Image<std::uint8_t> picture(size, 4);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) std::ranges::copy(paint(x, y), picture.at(x, y));
    }
    return picture;
}

/// Its top third is one flat colour.
Image<std::uint8_t> sunset() {
    return painted({101, 150}, [](int x, int y) {
        return y < 50 ? std::array{13, 200, 77, 255} : std::array{2 * x, 2 * y - 90, 255 - x - y, 255};
    });
}

std::set<PackedColor> colors_in(const Image<std::uint8_t>& picture) {
    ColorCounts counts;
    counts.add(picture);
    std::set<PackedColor> colors;
    for (const auto& [color, count] : counts.entries()) colors.insert(color);
    return colors;
}

/// Over squares of `side` pixels, in levels.
double error_between(const Image<std::uint8_t>& a, const Image<std::uint8_t>& b, int side) {
    std::map<std::array<int, 3>, double> differences;
    for (int y = 0; y < a.size.height; ++y) {
        for (int at = 0; at < 4 * a.size.width; ++at)
            differences[{at / 4 / side, y / side, at % 4}] += (a.at(0, y)[at] - b.at(0, y)[at]) / (1.0 * side * side);
    }
    double sum = 0;
    for (const auto& [place, difference] : differences) sum += difference * difference;
    return std::sqrt(sum / static_cast<double>(differences.size()));
}

TEST(Palette, APictureOfFewColoursIsKeptExactlyInAnIndexedPng) {
    for (const int count : {1, 2, 3, 16, 17, 256}) {
        const auto picture = painted({37, 20}, [&](int x, int y) {
            const int index = (x + 37 * y) % count;
            return std::array{index, 255 - index, 7, index % 3 == 1 ? 100 : 255};
        });
        const Buffer<std::uint8_t> file = encode_png(reduce_colors(picture, {.palette = 256}));
        png_image read{.version = PNG_IMAGE_VERSION};
        ASSERT_NE(png_image_begin_read_from_memory(&read, file.data(), file.size()), 0);
        EXPECT_NE(read.format & PNG_FORMAT_FLAG_COLORMAP, 0);
        read.format = PNG_FORMAT_RGBA;
        Image<std::uint8_t> decoded(picture.size, 4);
        ASSERT_NE(png_image_finish_read(&read, nullptr, decoded.values.data(), 0, nullptr), 0);
        EXPECT_TRUE(decoded == picture) << count;
    }
}

TEST(Palette, DitheringTradesTheErrorOfPixelsForThatOfAreasAndSparesAFlatColour) {
    const Image<std::uint8_t> picture = sunset();
    const auto reduced = [&](Dither dither) {
        return reduce_colors(picture, {.palette = 24, .dither = dither}).rgba();
    };
    const Image<std::uint8_t> plain = reduced(Dither::none);
    EXPECT_EQ(colors_in(plain).size(), 24);
    EXPECT_LT(error_between(picture, plain, 1), 11);
    for (const Dither dither : {Dither::ordered, Dither::diffusion}) {
        const Image<std::uint8_t> dithered = reduced(dither);
        EXPECT_LT(error_between(picture, dithered, 5), 0.8 * error_between(picture, plain, 5));
        EXPECT_TRUE(std::equal(picture.at(0, 0), picture.at(0, 50), dithered.at(0, 0)));
    }
}

TEST(Palette, DiffusionIsEvenAcrossBandsAndThreads) {
    const auto grey = painted({203, 300}, [](int, int) { return std::array{90, 90, 90, 255}; });
    std::array<Image<std::uint8_t>, 2> results;
    for (const int threads : {1, 2})
        with_threads(threads, [&] {
            results[threads - 1] = index_colors(grey, {0xFF000000, 0xFFFFFFFF}, Dither::diffusion).indices;
        });
    EXPECT_TRUE(results[0] == results[1]);
    const double share = mean_of(results[0], 0);
    EXPECT_NEAR(share, 0.34, 0.05);
    for (int y = 4; y < 296; y += 4)
        ASSERT_NEAR(static_cast<double>(std::count(results[0].at(0, y), results[0].at(0, y + 4), 1)) / 812, share, 0.03)
            << y;
}

TEST(Palette, AGivenPaletteIsAllThatARenderHoldsBesideWhatIsClear) {
    Stage stage;
    stage.add(make_sphere(1, 16), {.base_color = {1, 0.1, 0.1, 1}}, Transform::translation({0, 0, -4}));
    configure(stage.options, std::vector<Setting>{{"palette", "#ff0000,#ffffff"}});
    EXPECT_THAT(colors_in(stage.render().color), testing::ElementsAre(0, 0xFF0000FF, 0xFFFFFFFF));

    const Scratch scratch;
    write_file(scratch / "two.png",
               encode_png(painted({2, 1}, [](int x, int) { return std::array{255, 255 * x, 255 * x, 255}; }),
                          SampleMeaning::srgb));
    stage.options.palette = scratch / "two.png";
    EXPECT_THAT(colors_in(stage.render().color), testing::ElementsAre(0, 0xFF0000FF, 0xFFFFFFFF));
    for (const char* const wrong : {"1", "257", "#ff0000", "#ff0000,blue", "many"})
        EXPECT_THAT([&] { configure(stage.options, std::vector<Setting>{{"palette", wrong}}); },
                    fails_with("--palette"));
}

TEST(Gif, ATurntableHasOnePaletteAndKeepsItsPace) {
    const Scratch scratch;
    const auto model = scratch.write("wing.stl", triangle_stl);
    const auto render = [&](const std::string& name, std::vector<Setting> settings) {
        settings.insert(settings.end(), {{"output", scratch / name},
                                         {"size", "40x30"},
                                         {"turntable", "on"},
                                         {"frames", "6"},
                                         {"env", "1,0.5,0.2"}});
        RenderJob({model}, settings).run({});
    };
    render("spin.gif", {});
    render("spin.rgba", {{"background", "#ffffff"}});
    const SharedBytes expected = read_file(scratch / "spin.rgba");

    const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
        DGifOpenFileName((scratch / "spin.gif").c_str(), nullptr),
        [](GifFileType* file) { DGifCloseFile(file, nullptr); });
    ASSERT_EQ(DGifSlurp(gif.get()), GIF_OK);
    ASSERT_EQ(gif->ImageCount, 6);
    Image<std::uint8_t> shown({40, 30}, 1);
    int hundredths = 0;
    for (int frame = 0; frame < 6; ++frame) {
        const auto& [left, top, width, height, is_interlaced, own_palette] = gif->SavedImages[frame].ImageDesc;
        EXPECT_EQ(own_palette, nullptr);
        for (int y = 0; y < height; ++y)
            std::copy_n(gif->SavedImages[frame].RasterBits + y * width, width, shown.at(left, top + y));
        for (std::size_t pixel = 0; pixel < 1200; ++pixel)
            ASSERT_NEAR(gif->SColorMap->Colors[shown.values[pixel]].Green,
                        expected.bytes[4 * (1200 * frame + pixel) + 1], 2);
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(gif.get(), frame, &control);
        hundredths += control.DelayTime;
    }
    EXPECT_EQ(hundredths, 20);
}

}  // namespace
}  // namespace tondo::test
