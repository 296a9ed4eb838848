#include "jobs/outputs.hpp"

#include "jobs/json_text.hpp"
#include "support/scratch.hpp"
#include "tondo/render_job.hpp"

namespace tondo {
namespace {

using test::fails_with;

TEST(OutputTemplate, FillsAndPadsItsFields) {
    const OutputTemplate pattern("{model}/{{{pass}}}-{view:03}-{view}-{frame:02d}.png");
    EXPECT_EQ(pattern.expand({"{view}", 12, 0, Pass::depth}), "{view}/{depth}-012-12-00.png");
}

TEST(OutputTemplate, RefusesWhatItCannotFill) {
    EXPECT_THAT([] { OutputTemplate("{veiw}.png"); }, fails_with<UsageError>("did you mean 'view'?"));
    EXPECT_THAT([] { OutputTemplate("{view.png"); }, fails_with<UsageError>("no partner"));
    EXPECT_THAT([] { OutputTemplate("view}.png"); }, fails_with<UsageError>("no partner"));
    EXPECT_THAT([] { OutputTemplate("{pass:03}.png"); }, fails_with<UsageError>("only numbers"));
    EXPECT_THAT([] { OutputTemplate("{view:99999}.png"); }, fails_with<UsageError>("out of range"));
}

void check_paths(const Options& options, std::size_t views, const std::vector<std::filesystem::path>& inputs = {}) {
    Outputs(options, "model").check_paths(1, views, inputs);
}

TEST(Outputs, NeverShareAPathUnlessTheyAreAStream) {
    const std::vector<PassChoice> two{Pass::color, Pass::normal};
    EXPECT_THAT([&] { check_paths({.output = "a.png"}, 2); }, fails_with<UsageError>("{view}"));
    EXPECT_THAT([&] { check_paths({.output = "{view}/../a.png"}, 2); }, fails_with<UsageError>("two outputs"));
    EXPECT_THAT([&] { check_paths({.output = "{view}.png", .pass = two}, 2); }, fails_with<UsageError>("{pass}"));
    EXPECT_THAT([&] { check_paths({.output = "a.png", .id_names = "./a.png"}, 1); }, fails_with("--id-names"));
    EXPECT_NO_THROW(check_paths({.output = "{view}-{pass}.png", .pass = two}, 2));
    EXPECT_NO_THROW(check_paths({.output = "-", .pass = two}, 2));
    EXPECT_NO_THROW(check_paths({.output = "a.rgba"}, 2));
}

TEST(Outputs, NeverReplaceAnInputUnderAnotherName) {
    const test::Scratch scratch;
    const auto sky = scratch.write("sky.exr", "");
    std::filesystem::create_symlink(sky, scratch / "link.exr");
    EXPECT_THAT([&] { check_paths({.output = scratch / "link.exr"}, 1, {sky}); }, fails_with("it is an input"));
}

TEST(Outputs, ShowAStreamOnlyOnceItIsWhole) {
    const test::Scratch scratch;
    Frame frame{.color = {{1, 1}, 4}};
    Outputs outputs({.output = scratch / "film.rgba"}, "model");
    outputs.open(1, 2);
    for (const std::uint8_t level : {'a', 'b'}) {
        frame.color.values.assign(4, level);
        outputs.write(0, level - 'a', frame);
    }
    EXPECT_FALSE(std::filesystem::exists(scratch / "film.rgba"));
    outputs.finish();
    EXPECT_EQ(as_text(read_file(scratch / "film.rgba").bytes), "aaaabbbb");
}

TEST(JsonText, KeepsNamesAsText) {
    EXPECT_EQ(json_string("a\"b\\c\n\x1B é"), R"("a\"b\\c\u000a\u001b é")");
    EXPECT_EQ(json_string("caf\xE9"), R"("caf\u00e9")");
    EXPECT_EQ(to_json({{{"load", 1.5}}, {{"frames", 2}, {"lights", 0}}}),
              R"({"milliseconds": {"load": 1.500}, "counts": {"frames": 2, "lights": 0}})");
}

}  // namespace
}  // namespace tondo
