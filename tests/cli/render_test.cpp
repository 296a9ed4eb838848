#include <algorithm>

#include "command.hpp"
#include "tondo/options.hpp"

namespace tondo {
namespace {

TEST_F(Command, GivesItsVersionAndHelpOnEveryOption) {
    EXPECT_THAT(run("tondo --version"), FieldsAre(0, testing::StartsWith("tondo "), ""));
    EXPECT_THAT(run("tondo --help"), FieldsAre(0, HasSubstr("render"), ""));
    const Outcome help = run("tondo render --help && tondo batch --help");
    for (const OptionInfo& option : describe_options()) EXPECT_THAT(help.output, HasSubstr(option.flag));
}

TEST_F(Command, DrawsAModelOnTransparencyOrOnWhite) {
    ASSERT_THAT(render("-o new/folder/a.png"), succeeds());
    const Image<std::uint8_t> png = picture("new/folder/a.png");
    EXPECT_EQ(png.size, (Size{32, 24}));
    EXPECT_EQ(png.at(31, 0)[3], 0);
    EXPECT_EQ(png.at(8, 12)[3], 255);
    ASSERT_THAT(render("-o a.JPG"), succeeds());
    EXPECT_GE(picture("a.JPG").at(31, 0)[1], 252);
}

TEST_F(Command, TakesNegativeValuesEitherWay) {
    const Outcome apart = render("--eye -1,2,9 --exposure -1 --input-up -z -o -");
    EXPECT_THAT(apart, succeeds());
    EXPECT_EQ(render("--eye=-1,2,9 --exposure=-1 --input-up=-z -o -").output, apart.output);
}

TEST_F(Command, NamesAFileForEachViewAndPass) {
    ASSERT_THAT(render("--orbit 2 --pass color,depth --pass id -o '{model}/{view:02}-{pass}.npy' --id-names ids.json"),
                succeeds());
    EXPECT_EQ(run("LC_ALL=C ls wing").output,
              "00-color.npy\n00-depth.npy\n00-id.npy\n01-color.npy\n01-depth.npy\n01-id.npy\n");
    EXPECT_EQ(text_of("ids.json"), "{\n  \"1\": \"wing\"\n}\n");
}

TEST_F(Command, StreamsTheSameFramesAsItSavesOnAnyThreadCount) {
    ASSERT_THAT(render("--orbit 5 -o '{view}.png'"), succeeds());
    std::string saved;
    for (int view = 0; view < 5; ++view) {
        const Image<std::uint8_t> frame = picture(std::to_string(view) + ".png");
        saved.append(frame.values.begin(), frame.values.end());
    }
    ASSERT_EQ(saved.size(), 5 * frame_bytes);
    EXPECT_TRUE(render("--orbit 5 --threads 1 --format rgba -o - | cat").output == saved);
    ASSERT_THAT(render("--orbit 5 --threads 3 -o film.rgba"), succeeds());
    EXPECT_TRUE(text_of("film.rgba") == saved);
}

TEST_F(Command, ReadsStandardInput) {
    EXPECT_EQ(run("cat wing.stl | tondo render - --input-format stl --size 32x24 -o -").output, render("-o -").output);
    EXPECT_THAT(run("echo words | tondo render - -o a.png"), ends_with(1, "cannot tell the format"));
}

TEST_F(Command, TakesOptionsAndCamerasFromASceneFile) {
    scratch.write("scenes/a.toml", R"(
        size = "8x4"
        output = "{model}{view}.png"
        models = [{ file = "../wing.stl" }]
        cameras = [{ eye = [1, 0.5, 0.1], target = [1, 0.5, 0] }, { eye = [0, 0, 5], target = [0, 0, 9] }])");
    ASSERT_THAT(run("tondo render scenes/a.toml"), succeeds());
    EXPECT_EQ(picture("a0.png").at(0, 0)[3], 255);
    EXPECT_FALSE(exists("a1.png"));
    ASSERT_THAT(run("tondo render scenes/a.toml --camera all --size 4x2"), ends_with(0, "view 1 is empty"));
    EXPECT_EQ(picture("a1.png").size, (Size{4, 2}));
    EXPECT_THAT(run("tondo render scenes/a.toml --camera all -o one.png"), ends_with(2, "{view}"));
}

TEST_F(Command, PrintsStatsOnStandardError) {
    EXPECT_THAT(render("--stats --ao off -o a.png"),
                FieldsAre(0, "", AllOf(testing::StartsWith("{"), HasSubstr("\"load\""), HasSubstr("\"encode\""))));
}

TEST_F(Command, RefusesBadUsageBeforeItLoads) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"", "no command"},
        {"rendre gone.stl", "did you mean 'render'?"},
        {"render -o a.png", "no input"},
        {"render gone.stl", "no output"},
        {"render gone.stl -o", "--output"},
        {"render gone.stl -o a.png --sise 4x4", "did you mean '--size'?"},
        {"render gone.stl -o a.png --fov 30 --ortho 2", "contradict"},
        {"render gone.stl -o a.tiff", "a.tiff"},
        {"render gone.stl -o a.jpg --pass depth", "cannot hold"},
        {"render gone.stl -o a.png --orbit 2", "{view}"},
        {"render wing.stl -o wing.stl --format png", "it is an input"},
    };
    for (const auto& [arguments, message] : mistakes) EXPECT_THAT(run("tondo " + arguments), ends_with(2, message));
}

TEST_F(Command, ReportsBadInputAndKeepsAnEarlierOutput) {
    scratch.write("a.png", "earlier");
    scratch.write("bad.toml", R"("\u001b[2J" = 1)");
    EXPECT_THAT(run("tondo render gone.stl -o a.png"), ends_with(1, "gone.stl: cannot read"));
    EXPECT_THAT(run("tondo render bad.toml -o a.png"), ends_with(1, "bad.toml:1: unknown key '?[2J'"));
    EXPECT_THAT(render("--views gone.json -o a.png"), ends_with(1, "gone.json"));
    EXPECT_EQ(text_of("a.png"), "earlier");
}

TEST_F(Command, ReportsAnOutputThatFails) {
    EXPECT_THAT(render("-o - >/dev/full"), ends_with(1, "No space left"));
    EXPECT_THAT(run("(tondo render wing.stl --size 256x256 --orbit 9 --format rgba -o -; echo status $? >&2) | true"),
                FieldsAre(0, "", AllOf(HasSubstr("Broken pipe"), HasSubstr("status 1"))));
    EXPECT_THAT(run("ulimit -f 8; tondo render wing.stl --size 32x24 --orbit 9 -o out/film.rgba"),
                ends_with(1, "film.rgba: cannot write"));
    EXPECT_TRUE(std::filesystem::is_empty(scratch / "out"));
}

}  // namespace
}  // namespace tondo
