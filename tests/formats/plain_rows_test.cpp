// Files long enough to be read in parallel sections.

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/scenes.hpp"

namespace tondo::test {
namespace {

constexpr int strip_length = 9000;

/// Triangle i has the vertices from 3i on, and vertex i is at x = i. `odd` stands before the last number of each line
/// of `odd_face`.
std::map<ModelFormat, std::string> long_files(int odd_face, const std::string& odd) {
    std::string vertices;
    std::string faces;
    std::string facets;
    for (int face = 0; face < strip_length; ++face) {
        const std::string gap = face == odd_face ? odd : " ";
        facets += "facet normal 0 0 1\n outer loop\n";
        for (int vertex = 3 * face; vertex < 3 * face + 3; ++vertex) {
            const std::string line = formatted("{:e} {}.50{}-2\r\n", 1.0 * vertex, vertex % 2, gap);
            vertices += line;
            facets += "  vertex " + line;
        }
        facets += " endloop\nendfacet\n";
        faces += formatted("3 {} {}{}{}\n", 3 * face, 3 * face + 1, gap, 3 * face + 2);
    }
    return {
        {ModelFormat::stl, "solid\n" + facets + "endsolid\n"},
        {ModelFormat::off, formatted("OFF\n{} {} 0\n", 3 * strip_length, strip_length) + vertices + faces},
        {ModelFormat::ply,
         formatted("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                   "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                   3 * strip_length, strip_length) +
             vertices + faces}};
}

TEST(PlainRows, GiveTheSameMeshOnAnyThreadsAndAroundAnUnusualRow) {
    std::vector<Vec3f> expected;
    for (int vertex = 0; vertex < 3 * strip_length; ++vertex)
        expected.push_back(convert<float>(Vec3d{1.0 * vertex, vertex % 2 + 0.5, -2}));
    for (const std::string odd : {" ", "\n\t"}) {
        for (const auto& [format, content] : long_files(7000, odd)) {
            for (const int threads : {1, 3}) {
                Scene scene;
                with_threads(threads, [&] { scene = read_model(file_named("a", content), format).scene; });
                EXPECT_TRUE(corners_of(first_part(scene)) == expected) << content.substr(0, 3);
            }
        }
    }
}

TEST(PlainRows, LeaveAMistakeOrACutToTheGeneralReader) {
    auto broken = long_files(7000, " x ");
    EXPECT_THAT([&] { read_off(file_named("a", broken[ModelFormat::off])); },
                fails_with("line 21003: expected a number"));
    EXPECT_THAT([&] { read_ply(file_named("a", broken[ModelFormat::ply])); }, fails_with("vertex 21000 of 27000"));
    EXPECT_THAT([&] { read_stl(file_named("a", broken[ModelFormat::stl])); },
                fails_with("line 49004: expected a number"));
    for (const auto& [format, content] : long_files(0, " ")) {
        const std::string cut = content.substr(0, content.rfind('\n', content.size() - 100));
        EXPECT_THAT([&] { read_model(file_named("a", cut), format); }, fails_with("the file ends where"));
    }
}

}  // namespace
}  // namespace tondo::test
