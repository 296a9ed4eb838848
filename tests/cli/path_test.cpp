#include "command.hpp"
#include "image/channels.hpp"

namespace tondo {
namespace {

TEST_F(Command, PutsSeveralPassesIntoTheLayersOfOneExr) {
    const std::string terms =
        "--mode path --spp 2 --pass color,depth,id,luminance --lpe direct=LDE --lpe 'rest=L(D|S)*SE' ";
    ASSERT_THAT(render(terms + "-o all.exr"), succeeds());
    ASSERT_THAT(render(terms + "-o '{pass}.npy'"), succeeds());
    const auto planes_of = [&](const std::string& name) {
        return decode_channels(read_file(scratch / name).bytes).planes;
    };
    const auto layers = planes_of("all.exr");
    EXPECT_EQ(layers.size(), 4 + 3 + 8);
    EXPECT_EQ(layers.at("A"), planes_of("color.npy").at("A"));
    EXPECT_EQ(layers.at("depth.Z"), planes_of("depth.npy").at("Y"));
    EXPECT_EQ(layers.at("id.id"), planes_of("id.npy").at("Y"));
    EXPECT_EQ(layers.at("direct.G"), planes_of("direct.npy").at("G"));
}

TEST_F(Command, ShowsALightPathPassAsItShowsTheColour) {
    ASSERT_THAT(render("--mode path --spp 2 --lpe 'all=L(D|S)*E' -o '{pass}.png'"), succeeds());
    EXPECT_THAT(run("tondo diff color.png all.png --threshold 0.001"), succeeds());
    EXPECT_THAT(render("--mode path --spp 1 --lpe all=LDE --pass all -o one.png"), succeeds());
    EXPECT_THAT(render("--mode path --lpe 'a=L(DE' -o a.png"), ends_with(2, "position 5"));
}

TEST_F(Command, WritesThePictureSoFarOnCtrlC) {
    const Outcome outcome = run("timeout --preserve-status --signal INT 3 '" TONDO_EXECUTABLE
                                "' render wing.stl --size 32x24 --orbit 2 "
                                "--mode path --time-limit 100 --adaptive off -o '{view}.png'");
    EXPECT_THAT(outcome, FieldsAre(130, "", "tondo: interrupted; the picture so far is written\n"));
    EXPECT_EQ(picture("0.png").at(8, 12)[3], 255);
    EXPECT_FALSE(exists("1.png"));
}

TEST_F(Command, DiffGivesFiguresAHeatMapAndAStatus) {
    for (const std::string format : {"png", "exr", "npy"}) {
        ASSERT_THAT(render("--eye 0,0,-9 --target 0,0,-99 --background 0,0,0 -o black." + format),
                    ends_with(0, "empty"));
        ASSERT_THAT(render("--eye 0,0,-9 --target 0,0,-99 --background 1,0,0 -o red." + format), ends_with(0, "empty"));
    }
    EXPECT_THAT(run("tondo diff red.exr red.npy"),
                FieldsAre(0, HasSubstr(R"("psnr": null, "differing_pixels": 0)"), ""));
    const auto figures =
        HasSubstr(R"({"mean_error": 0.25, "rms_error": 0.5, "max_error": 1, "psnr": 6.0206, "differing_pixels": 768)");
    EXPECT_THAT(run("tondo diff red.png black.png -o heat.png"), FieldsAre(1, figures, ""));
    EXPECT_THAT(run("tondo diff red.npy black.exr --threshold 0.5"), FieldsAre(0, figures, ""));
    EXPECT_EQ(picture("heat.png").at(3, 3)[2], 255);

    EXPECT_THAT(run("tondo diff red.png red.exr"), ends_with(1, "red.exr holds linear values"));
    EXPECT_THAT(run("tondo diff red.png wing.stl"), ends_with(1, "wing.stl: not a PNG"));
    EXPECT_THAT(run("head -c 200 red.npy >cut.npy; tondo diff red.npy cut.npy"),
                ends_with(1, "shorter than its header"));
    EXPECT_THAT(run("tondo diff red.png black.png -o red.png"), ends_with(2, "would be overwritten"));
    EXPECT_THAT(run("tondo render wing.stl --size 8x8 -o small.png; tondo diff red.png small.png"),
                ends_with(1, "is 8x8"));
}

TEST_F(Command, DiffSeesTheLastBitOfADepthPng) {
    ASSERT_THAT(render("--pass depth --depth-scale 100 -o a.png"), succeeds());
    ASSERT_THAT(render("--pass depth --depth-scale 100.01 -o b.png"), succeeds());
    EXPECT_THAT(run("tondo diff a.png b.png"), FieldsAre(1, HasSubstr(R"("max_error": 1.52)"), ""));
}

}  // namespace
}  // namespace tondo
