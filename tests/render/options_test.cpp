#include "tondo/options.hpp"

#include <algorithm>
#include <cmath>

#include "support/scratch.hpp"

namespace tondo {
namespace {

using test::fails_with;

Options configured(const std::vector<Setting>& settings, Options options = {}) {
    configure(options, settings);
    return options;
}

TEST(Options, ReadEachKindOfValue) {
    const Options options = configured({{"size", "640x480"},
                                        {"pass", "depth, id,depth"},
                                        {"eye", "-1,+2.5,3e2"},
                                        {"intrinsics", "500,501,319.5,239.5"},
                                        {"input_up", "-Z"},
                                        {"format", "JPEG"},
                                        {"shadows", "off"},
                                        {"exposure", "-1.5"}});
    EXPECT_EQ(options.size, (Size{640, 480}));
    EXPECT_EQ(options.pass, (std::vector<PassChoice>{Pass::depth, Pass::id}));
    EXPECT_EQ(options.eye, (Vec3d{-1, 2.5, 300}));
    EXPECT_EQ(options.intrinsics, (Intrinsics{500, 501, 319.5, 239.5}));
    EXPECT_EQ(options.input_up, Axis::minus_z);
    EXPECT_EQ(options.format, FileFormat::jpg);
    EXPECT_FALSE(options.shadows);
    EXPECT_EQ(options.exposure, ExposureChoice(-1.5));
}

TEST(Options, TellPresetsColoursAndFilesApart) {
    const auto env = [](const std::string& value) { return configured({{"env", value, "scenes"}}).env; };
    EXPECT_EQ(env("none"), EnvironmentChoice(EnvironmentPreset::none));
    EXPECT_EQ(env("2,1,0.5"), EnvironmentChoice(Color{{2, 1, 0.5F}}));
    EXPECT_EQ(env("sky, noon.hdr"), EnvironmentChoice(std::filesystem::path("scenes/sky, noon.hdr")));
    EXPECT_EQ(env("/maps/sky"), EnvironmentChoice(std::filesystem::path("/maps/sky")));
    EXPECT_THAT(std::get<Color>(env("#FF8000")).rgb, testing::FieldsAre(1, testing::FloatNear(0.21586F, 1e-5F), 0));
}

TEST(Options, RefuseBadValuesWithTheFlagAndTheCause) {
    const std::vector<std::pair<Setting, std::string>> mistakes{
        {{"size", "640"}, "--size: expected a width and height"},
        {{"size", "0x10"}, "must be 1 to "},
        {{"fov", "180"}, "above 0 and below 180"},
        {{"fov", "40deg"}, "expected a number, not '40deg'"},
        {{"time", "nan"}, "not a finite number"},
        {{"eye", "1,inf,0"}, "not a finite number"},
        {{"eye", "1e300,0,0"}, "too large"},
        {{"eye", "1,2"}, "three numbers"},
        {{"sun", "0,0,0"}, "cannot be zero"},
        {{"sun_intensity", "-1"}, "--sun-intensity: -1 is out of range"},
        {{"intrinsics", "0,1,1,1"}, "above 0"},
        {{"aa", "2"}, "known: 1, 4, 16"},
        {{"orbit", "2.5"}, "a whole number"},
        {{"world_up", "x"}, "known: y, z"},
        {{"tonemap", "acse"}, "did you mean 'aces'?"},
        {{"env", "studoi"}, "did you mean 'studio'?"},
        {{"background", "#12345"}, "expected a colour"},
        {{"background", "-1,0,0"}, "at least 0"},
        {{"pass", ""}, "no pass"},
        {{"sun_intesnity", "1"}, "did you mean '--sun-intensity'?"},
    };
    for (const auto& [setting, message] : mistakes) {
        EXPECT_THAT([&] { configured({setting}); }, fails_with<UsageError>(message));
    }
}

TEST(Options, RefuseContradictionsEvenAtADefault) {
    const auto contradiction = fails_with<UsageError>("contradict");
    EXPECT_THAT([] { configured({{"fov", "30"}, {"ortho", "2"}}); }, contradiction);
    EXPECT_THAT([] { configured({{"views", "a.json"}, {"eye", "1,2,3"}}); }, contradiction);
    EXPECT_THAT([] { configured({{"eye", "1,2,3"}, {"azimuth", "30"}}); }, contradiction);
    EXPECT_THAT([] { configured({{"eye", "1,2,3"}, {"target", "1,2,3"}}); }, fails_with<UsageError>("same point"));
}

TEST(Options, LaterSettingsSetAsideWhatTheyContradict) {
    const Options earlier = configured({{"eye", "1,2,3"}, {"target", "0,1,0"}, {"fov", "30"}});
    const Options later = configured({{"azimuth", "90"}, {"ortho", "2"}}, earlier);
    EXPECT_FALSE(later.eye || later.fov);
    EXPECT_EQ(later.target, earlier.target);
}

TEST(Options, AreValidatedWhenSetFromCode) {
    EXPECT_NO_THROW(validate(Options()));
    EXPECT_THAT([] { validate(Options{.fill = NAN}); }, fails_with<UsageError>("--fill"));
    EXPECT_THAT([] { validate(Options{.aa = 3}); }, fails_with<UsageError>("--aa"));
    EXPECT_THAT([] { validate(Options{.fov = 30, .ortho = 1}); }, fails_with<UsageError>("contradict"));
}

TEST(Options, TakeBackTheDefaultsThatTheyShow) {
    for (const OptionInfo& option : describe_options()) {
        if (!option.default_value.empty()) {
            EXPECT_NO_THROW(configured({{option.name, option.default_value}}));
        }
    }
}

/// As code in a cell of a Markdown table.
std::string code(std::string_view text) {
    std::string escaped;
    for (const char letter : text) escaped += letter == '|' ? "\\|" : std::string(1, letter);
    return text.empty() ? "" : '`' + escaped + '`';
}

std::string reference_row(const OptionInfo& option) {
    std::string usage = option.letter == 0 ? option.flag : std::string{'-', option.letter} + ", " + option.flag;
    if (!option.is_switch) usage += ' ' + option.value_name;
    std::string meaning = option.help;
    if (!option.range.empty()) meaning += " Range: " + option.range + '.';
    for (const std::string& other : option.excludes) {
        meaning += (other == option.excludes.front() ? " Not with " : "") + code(other);
        meaning += other == option.excludes.back() ? "." : ", ";
    }
    return "| " + code(usage) + " | " + code(option.default_value) + " | " + meaning + " |\n";
}

constexpr std::string_view reference_introduction = R"(# Options

<!-- Made from include/tondo/options.def. To renew it, run the tests with TONDO_UPDATE_DOCS=1. -->

Each option is a flag of `tondo render` (`--sun-intensity 2` or `--sun-intensity=2`), a key of
[scene files](scene-files.md) (`sun_intensity = 2`) and a member of `tondo::Options`. A COLOR is `#RRGGBB` in sRGB or
`R,G,B` in linear light. [Conventions](conventions.md) has the axes, the cameras and the formats.
)";

TEST(Options, HaveACurrentReferencePage) {
    std::string page(reference_introduction);
    std::string group;
    for (const OptionInfo& option : describe_options()) {
        if (option.group != group) page += "\n## " + option.group + "\n\n| Flag | Default | Meaning |\n|---|---|---|\n";
        group = option.group;
        page += reference_row(option);
    }
    const std::filesystem::path path = TONDO_SOURCE_DIR "/docs/options.md";
    if (std::getenv("TONDO_UPDATE_DOCS") != nullptr) write_text(path, page);
    EXPECT_EQ(as_text(read_file(path).bytes), page) << "run the tests with TONDO_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace tondo
