#include "formats/scenes.hpp"

namespace tondo::test {
namespace {

const std::string off_body = "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";

Scene off_scene(const std::string& content) { return read_off(file_named("a.off", content)); }

TEST(Off, ATriangleIsTheSameHoweverItIsSaved) {
    for (const std::string& content : {"OFF\n3 1 0\n" + off_body, "OFF3 1 0\n" + off_body, "3 1\n" + off_body,
                                       "\xEF\xBB\xBF# a\r\nOFF # b\r\n\r\n3\t1 3 \r\n# c\r\n" + off_body + "# d",
                                       "OFF 3 1 0 " + replaced(off_body, "1 0 0", "1,0 0 0"),
                                       std::string("4OFF 3 1 0\n0 0 0 2\n2 0 0 2\n0 2 0 2\n3 0 1 2"),
                                       std::string("nOFF 2 3 1 0\n0 0\n1 0\n0 1\n3 0 1 2 7")}) {
        const Scene scene = off_scene(content);
        EXPECT_EQ(corners_of(first_part(scene)), triangle_corners) << content;
        EXPECT_THAT(scene.warnings, IsEmpty());
    }
}

TEST(Off, ColoursAreSrgbOnVerticesOrFaces) {
    const Scene cloud = off_scene("STCNOFF 1 0 0\n0 0 0  0 0 1  255 128 0 255  0.25 1\n");
    EXPECT_THAT(first_part(cloud).colors, ElementsAre(is_color(1, middle_grey, 0)));
    EXPECT_THAT(first_part(cloud).normals, ElementsAre(Vec3f{0, 0, 1}));
    EXPECT_THAT(first_part(cloud).uv_sets.at(0), ElementsAre(Vec2f{0.25, 0}));

    const Scene faces = off_scene("OFF 4 2 0\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n3 0 1 2\n3 1 3 2 1 0.502 0 0.5\n");
    EXPECT_THAT(first_part(faces).colors.front(), is_color(0.8F, 0.8F, 0.8F));
    EXPECT_THAT(first_part(faces).colors.back(), is_color(1, middle_grey, 0, 0.5));
    EXPECT_EQ(first_material(faces).alpha_mode, AlphaMode::blend);
}

TEST(Off, AConcavePolygonKeepsItsArea) {
    EXPECT_DOUBLE_EQ(area_of(first_part(off_scene("OFF 4 1 0\n0 0 0\n2 1 0\n4 0 0\n2 4 0\n4 0 1 2 3\n"))), 6);
}

TEST(Off, ACutOrLyingFileIsRefused) {
    const auto refuses = [](const std::string& content, const std::string& message) {
        EXPECT_THAT([&] { off_scene(content); }, fails_with("a.off: " + message)) << content;
    };
    const std::string whole = "OFF\n3 1 0\n" + off_body;
    for (std::size_t size = 0; size + 1 < whole.size(); ++size) refuses(whole.substr(0, size), "");
    refuses("OFF 200000000 1 0\n" + off_body, "the file is shorter than its header says");
    refuses("OFF 3 -1 0\n" + off_body, "line 1: there cannot be -1 faces");
    refuses(replaced(whole, "0 1 2", "0 1 3"), "line 6: there is no vertex 3");
    refuses("OFF BINARY\n", "binary OFF is not supported");
    EXPECT_THAT(off_scene(whole + "3 0 1 2").warnings, ElementsAre(HasSubstr("more than its header says")));
}

}  // namespace
}  // namespace tondo::test
