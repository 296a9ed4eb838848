#include <set>

#include "command.hpp"

namespace tondo {
namespace {

TEST_F(Command, SlowEveryExampleGivesAPictureOfItsOwn) {
    std::set<std::string> pictures;
    for (const char* const folder :
         {TONDO_SOURCE_DIR "/examples", TONDO_SOURCE_DIR "/examples/looks", TONDO_SOURCE_DIR "/examples/figures"}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            const std::filesystem::path& file = entry.path();
            if (file.extension() != ".toml") continue;
            ASSERT_THAT(run("tondo render '" + file.string() + "' --size 48x32 --spp 2 -o a.png"), succeeds()) << file;
            EXPECT_TRUE(pictures.insert(text_of("a.png")).second) << file;
        }
    }
    EXPECT_GE(pictures.size(), 16);
}

TEST_F(Command, BakesANormalMap) {
    scratch.write("flat.toml", "[[shapes]]\ntype = 'plane'");
    scratch.write("tilted.toml", "[[shapes]]\ntype = 'plane'\nsize = 2\nrotation = [0, 0, -30]");
    ASSERT_THAT(run("tondo bake flat.toml tilted.toml --size 8x8 --distance 1 -o map.png"), succeeds());
    const auto about = [](double level) { return testing::DoubleNear(level, 1); };
    const Image<std::uint8_t> map = picture("map.png");
    EXPECT_THAT(std::vector<double>(map.at(3, 3), map.at(3, 3) + 3),
                testing::ElementsAre(about(191), about(127.5), about(238)));
    EXPECT_THAT(run("tondo bake wing.stl flat.toml -o other.png"), ends_with(1, "UVs"));
}

}  // namespace
}  // namespace tondo
