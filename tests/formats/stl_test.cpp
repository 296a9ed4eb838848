#include <algorithm>
#include <cctype>

#include "formats/gltf_file.hpp"

namespace tondo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string text_triangle =
    "solid a facet of it\n facet normal 0 0 1\n  outer loop\n   vertex 0 0 0\n   vertex 1 0 0\n   vertex 0 1 0\n"
    "  endloop\n endfacet\nendsolid a facet of it\n";

std::string binary_triangles(std::string title, std::uint32_t claimed, int held) {
    title.resize(80, ' ');
    std::string file = title + bytes_of<std::uint32_t>({claimed});
    for (int facet = 0; facet < held; ++facet) file += std::string(12, '\xFF') + bytes_of(triangle_corners) + "ab";
    return file;
}

Scene read_part(const std::string& content) { return read_stl(Scratch().write("part.STL", content)); }

TEST(Stl, ATriangleIsTheSameHoweverItIsSaved) {
    std::string capitals = text_triangle;
    std::ranges::transform(capitals, capitals.begin(), [](unsigned char letter) { return std::toupper(letter); });
    for (const std::string& content :
         {text_triangle, capitals, "\xEF\xBB\xBF\r\n" + text_triangle + '\x1A',
          replaced(text_triangle, " a facet of it", ""), replaced(text_triangle, "0 0 1", "-1.#IND00 nan 0"),
          replaced(text_triangle, " normal 0 0 1", ""), replaced(text_triangle, "1 0 0", "+1,000e+000\t0 0"),
          replaced(text_triangle, "endsolid", "end solid"), binary_triangles("", 1, 1),
          binary_triangles("solid facet normal", 1, 1), binary_triangles("solid", 1, 1) + "\r\n"}) {
        const Scene scene = read_part(content);
        const Primitive& primitive = scene.meshes.at(0).primitives.at(0);
        EXPECT_EQ(primitive.positions, triangle_corners);
        EXPECT_THAT(primitive.indices, ElementsAre(0, 1, 2));
        EXPECT_TRUE(primitive.normals.empty());
        EXPECT_EQ(scene.up, Axis::z);
        EXPECT_EQ(scene.nodes.at(0).name, "part");
    }
}

TEST(Stl, EverySolidIsRead) {
    EXPECT_EQ(
        read_part(text_triangle + "solid empty\nendsolid\n" + text_triangle).meshes[0].primitives[0].indices.size(), 6);
}

TEST(Stl, TextFarFromTheOriginKeepsItsShape) {
    const Scene scene = read_part(replaced(text_triangle, "0 0 0\n   vertex 1 0 0\n   vertex 0 1 0",
                                           "100000000 0 0 vertex 100000001 0 0 vertex 100000000 1 0"));
    const std::vector<Vec3f>& positions = scene.meshes[0].primitives[0].positions;
    EXPECT_EQ(positions[1] - positions[0], (Vec3f{1, 0, 0}));
    EXPECT_EQ(scene.nodes[0].translation + convert<double>(positions[0]), (Vec3d{1e8, 0, 0}));
}

TEST(Stl, ACutOrLyingFileIsRefused) {
    const auto refuses = [](const std::string& content, const std::string& message) {
        EXPECT_THAT([&] { read_part(content); }, fails_with("part.STL: " + message));
    };
    refuses("", "the file is empty");
    refuses("hello", "not STL");
    refuses(binary_triangles("solid", 3, 2), "as binary STL it claims 3 facets but holds 2");
    refuses(binary_triangles("", UINT32_MAX, 1), "as binary STL it claims 4294967295 facets");
    refuses(replaced(text_triangle, "1 0 0", "1 0"), R"(line 6: expected a number, not "vertex")");
    for (std::size_t size = 0; size < text_triangle.find("endsolid") + 8; ++size)
        refuses(text_triangle.substr(0, size), "");
    EXPECT_THAT(read_part(binary_triangles("", 1, 3)).warnings, ElementsAre(HasSubstr("2 more are left out")));
}

}  // namespace
}  // namespace tondo::test
