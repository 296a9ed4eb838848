#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "formats/gltf_file.hpp"
#include "formats/triangulate.hpp"

namespace tondo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";
const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
const std::string index_list = "property list uchar int vertex_indices\n";
const std::string square_vertices = "element vertex 4\n" + xyz;
const std::string square_rows = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

std::string text_ply(const std::string& header, const std::string& rows) {
    return "ply\nformat ascii 1.0\n" + header + "end_header\n" + rows;
}

const std::string square = text_ply(square_vertices + "element face 1\n" + index_list, square_rows + "4 0 1 2 3\n");

Scene read(const std::string& content) { return read_ply(Scratch().write("scan.ply", content)); }

Primitive only_primitive(const std::string& content) {
    const Scene scene = read(content);
    EXPECT_EQ(scene.meshes.at(0).primitives.size(), 1);
    EXPECT_THAT(scene.warnings, IsEmpty());
    return scene.meshes[0].primitives.at(0);
}

std::string with_line_breaks(const std::string& text, std::string_view line_break) {
    std::string result;
    for (const char letter : text) result += letter == '\n' ? line_break : std::string_view(&letter, 1);
    return result;
}

TEST(Ply, ASquareIsTheSameHoweverItIsSaved) {
    for (const std::string& content :
         {square, "\xEF\xBB\xBF" + square, with_line_breaks(square, "\r\n"), with_line_breaks(square, "\r"),
          with_line_breaks(square, " \t\n\n"), square.substr(0, square.size() - 1),
          replaced(square, "1 1 0", "+1 1,0 0e+000"), replaced(square, "4 0 1", "4.0 0 1.0"),
          replaced(square, "element", "Made by a program\ncomment\nelement")}) {
        const Primitive primitive = only_primitive(content);
        EXPECT_THAT(primitive.positions, ElementsAre(Vec3f{0, 0, 0}, Vec3f{1, 0, 0}, Vec3f{1, 1, 0}, Vec3f{0, 1, 0}));
        EXPECT_THAT(primitive.indices, ElementsAre(0, 1, 2, 0, 2, 3));
        EXPECT_EQ(primitive.material, none);
    }
    EXPECT_EQ(read(square).nodes.at(0).name, "scan");
}

/// Faces come first, with an unknown element, and the properties are of mixed types and out of order.
std::string binary_triangle(bool is_big_endian, std::string_view line_break) {
    std::string file = with_line_breaks(std::string("ply\nformat binary_") + (is_big_endian ? "big" : "little") +
                                            "_endian 1.0\nelement note 1\nproperty list uchar uint8 text\nelement face "
                                            "1\nproperty list ushort uint vertex_index\n"
                                            "element vertex 3\nproperty double z\nproperty float confidence\nproperty "
                                            "short x\nproperty int8 y\nend_header\n",
                                        line_break);
    const auto put = [&](auto... values) {
        for (std::string bytes : {bytes_of(std::vector{values})...}) {
            if (is_big_endian) std::ranges::reverse(bytes);
            file += bytes;
        }
    };
    file += "\nten letter";  // its length is a line feed
    put(std::uint16_t{3}, 2U, 0U, 1U);
    put(0.5, 9.0F, std::int16_t{-300}, std::int8_t{-1});
    put(1.5, 9.0F, std::int16_t{300}, std::int8_t{0});
    put(2.5, 9.0F, std::int16_t{0}, std::int8_t{1});
    return file;
}

TEST(Ply, BothByteOrdersTakeAnyTypesInAnyOrder) {
    for (const bool is_big_endian : {false, true}) {
        for (const char* line_break : {"\n", "\r\n", "\r"}) {
            const Primitive primitive = only_primitive(binary_triangle(is_big_endian, line_break));
            EXPECT_THAT(primitive.positions, ElementsAre(Vec3f{-300, -1, 0.5}, Vec3f{300, 0, 1.5}, Vec3f{0, 1, 2.5}));
            EXPECT_THAT(primitive.indices, ElementsAre(2, 0, 1));
        }
    }
}

TEST(Ply, ABinaryFileCutAnywhereIsRefused) {
    const std::string whole = binary_triangle(false, "\n");
    for (std::size_t size = 0; size < whole.size(); ++size) EXPECT_THROW(read(whole.substr(0, size)), Error) << size;
}

TEST(Ply, VerticesAloneAreACloudWithSrgbColoursOnWhite) {
    const Scene scene = read(
        text_ply("element vertex 2\n" + xyz + rgb +
                     "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\n"
                     "element face 0\n",
                 "0 0 0 255 188 0 0 1 0 0.25 0.25\n1 1 1 0 0 0 0 0 1 0 0\n"));
    const Primitive& cloud = scene.meshes[0].primitives.at(0);
    EXPECT_EQ(cloud.topology, Topology::points);
    EXPECT_THAT(cloud.indices, ElementsAre(0, 1));
    EXPECT_THAT(cloud.colors.at(0), testing::FieldsAre(1, testing::FloatNear(0.5029F, 1e-4F), 0, 1));
    EXPECT_EQ(cloud.normals.at(0), (Vec3f{0, 1, 0}));
    EXPECT_EQ(cloud.uv_sets.at(0).at(0), (Vec2f{0.25, 0.75}));
    EXPECT_EQ(scene.materials.at(cloud.material).base_color, (Vec4f{1, 1, 1, 1}));
    EXPECT_EQ(scene.materials[cloud.material].alpha_mode, AlphaMode::opaque);
}

TEST(Ply, ColumnsThatAreNotDrawnAreMeasurements) {
    std::string header = "element vertex 1\n" + xyz;
    for (const char* name : {"diffuse_red\n", "diffuse_green\n", "diffuse_blue\n", "s\n"})
        header += std::string("property uchar ") + name;
    EXPECT_THAT(read(text_ply(header, "0 0 0 1 2 3 4")).meshes.at(0).primitives.at(0).properties,
                ElementsAre(testing::FieldsAre("s", ElementsAre(4), false)));
}

Scene coloured_point(const std::string& type, const std::string& rgba) {
    std::string header = "element vertex 1\n" + xyz;
    for (const char* name : {" red\n", " green\n", " blue\n", " alpha\n"}) header += "property " + type + name;
    return read(text_ply(header, "0 0 0 " + rgba));
}

TEST(Ply, ColoursAreScaledByTheirType) {
    const auto color = [](const char* type, const char* rgba) {
        return coloured_point(type, rgba).meshes[0].primitives[0].colors.at(0);
    };
    EXPECT_EQ(color("float", "1 0.5 0 0.25"), (Vec4f{1, 0.5, 0, 0.25}));
    EXPECT_EQ(color("float", "255 0 0 255"), (Vec4f{1, 0, 0, 1}));
    EXPECT_EQ(color("ushort", "65535 0 0 13107"), (Vec4f{1, 0, 0, 0.2F}));
    EXPECT_EQ(color("uchar", "255 0 0 0"), (Vec4f{1, 0, 0, 1}));
    EXPECT_EQ(coloured_point("uchar", "0 0 0 51").materials.at(0).alpha_mode, AlphaMode::blend);
}

TEST(Ply, EachFaceKeepsItsOwnColour) {
    const Primitive primitive = only_primitive(text_ply(square_vertices + "element face 2\n" + index_list + rgb,
                                                        square_rows + "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"));
    ASSERT_EQ(primitive.indices.size(), 6);
    for (int corner = 0; corner < 6; ++corner) {
        EXPECT_EQ(primitive.colors[primitive.indices[corner]], (corner < 3 ? Vec4f{1, 0, 0, 1} : Vec4f{0, 0, 1, 1}));
    }
    EXPECT_EQ(primitive.positions[primitive.indices[5]], (Vec3f{0, 1, 0}));
}

TEST(Ply, FacesAreGroupedByTextureFile) {
    const Scratch scratch;
    scratch.write("wall one.png", grey_png(9));
    const Scene scene = read_ply(scratch.write(
        "scan.ply",
        text_ply("comment TextureFile lost.png\ncomment TextureFile wall one.png \n" + square_vertices +
                     "element face 2\n" + index_list + "property list uchar float texcoord\nproperty int texnumber\n",
                 square_rows + "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 0 0 0 0 0\n")));
    const std::vector<Primitive>& primitives = scene.meshes[0].primitives;
    ASSERT_EQ(primitives.size(), 2);
    EXPECT_EQ(primitives[0].material, none);
    EXPECT_THAT(primitives[1].uv_sets.at(0), ElementsAre(Vec2f{0, 1}, Vec2f{1, 1}, Vec2f{1, 0}));
    const int image = scene.materials.at(primitives[1].material).base_color_texture.image;
    EXPECT_EQ(as_text(scene.images.at(image).encoded.bytes), grey_png(9));
    EXPECT_THAT(scene.warnings, ElementsAre(HasSubstr("lost.png")));
}

TEST(Ply, StripsAndEdgesAreDrawn) {
    const Scene scene = read(text_ply(square_vertices + "element tristrips 1\nproperty list int int vertex_indices\n"
                                                        "element edge 1\nproperty int vertex1\nproperty int vertex2\n",
                                      square_rows + "8 0 1 3 2 -1 2 1 0\n1 3\n"));
    const std::vector<Primitive>& primitives = scene.meshes[0].primitives;
    ASSERT_EQ(primitives.size(), 2);
    EXPECT_THAT(primitives[0].indices, ElementsAre(0, 1, 3, 1, 2, 3, 2, 1, 0));
    EXPECT_EQ(primitives[1].topology, Topology::lines);
    EXPECT_THAT(primitives[1].positions, ElementsAre(Vec3f{1, 0, 0}, Vec3f{0, 1, 0}));
}

TEST(Ply, SurveyCoordinatesKeepTheirMillimetres) {
    const Scene scene = read(text_ply("element vertex 2\n" + xyz, "5400000.001 10 0\n5400020.002 10 0\n"));
    const std::vector<Vec3f>& positions = scene.meshes[0].primitives[0].positions;
    EXPECT_NEAR(scene.nodes[0].translation.x + positions[0].x, 5400000.001, 1e-5);
    EXPECT_NEAR(scene.nodes[0].translation.x + positions[1].x, 5400020.002, 1e-5);
    EXPECT_EQ(read(square).nodes[0].translation, Vec3d{});
}

TEST(Ply, ALyingFileIsRefusedWithThePlace) {
    const auto refuses = [](const char* from, const char* to, const std::string& message) {
        EXPECT_THAT([&] { read(replaced(square, from, to)); }, fails_with("scan.ply: " + message));
    };
    refuses("ply", "obj", "not PLY");
    refuses("float y", "real y", R"(line 5: expected a type, not "real")");
    refuses("vertex 4", "vertex -4", "line 3: expected a count");
    refuses("vertex 4", "vertex 200000000", "the file is shorter than its header says");
    refuses("face 1", "face 18446744073709551615", "the file is shorter than its header says");
    refuses("vertex 4", "vertex 5", "vertex 4 of 5: line 14: its values do not match");
    refuses("face 1", "face 2", "face 1 of 2: line 15: the file ends where a number should be");
    refuses("1 1 0", "1 one 0", R"(vertex 2 of 4: line 12: expected a number, not "one")");
    refuses("2 3\n", "2 4\n", "face 0 of 1: there is no vertex 4; the file has 4");
    refuses("4 0 1", "-4 0 1", "face 0 of 1: -4 is not the length of a list");
    refuses("float x", "float w", R"(element "vertex" has no property "x")");
    EXPECT_THAT(read(square + "3 0 1 2\n").warnings, ElementsAre(HasSubstr("more than its header says")));
}

/// The triangles cover a flat polygon exactly if none is turned over and their areas add up to its own.
void expect_exact_cover(const std::vector<Vec3f>& points) {
    const auto area_of = [&](std::size_t a, std::size_t b, std::size_t c) {
        return cross(convert<double>(points[b] - points[a]), convert<double>(points[c] - points[a]));
    };
    Vec3d whole{};
    for (std::size_t corner = 2; corner < points.size(); ++corner) whole = whole + area_of(0, corner - 1, corner);
    const Indices triangles = Triangulator().triangulate(consecutive_indices(points.size()), points);
    double covered = 0;
    for (std::size_t at = 0; at < triangles.size(); at += 3) {
        covered += length(area_of(triangles[at], triangles[at + 1], triangles[at + 2]));
    }
    EXPECT_NEAR(covered, length(whole), 1e-5 * length(whole));
}

TEST(Triangulator, CoversAwkwardPolygonsFromAnyStartAndSide) {
    const std::vector<std::vector<Vec2f>> outlines{
        {{0, 0}, {2, 1}, {4, 0}, {2, 4}},                                                  // a dart
        {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}},          // straight and doubled
        {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},  // a hole
        {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},  // a comb
    };
    for (const std::vector<Vec2f>& outline : outlines) {
        std::vector<Vec3f> points(outline.size());
        std::ranges::transform(outline, points.begin(), [](const Vec2f& p) { return Vec3f{p.x, 2 * p.y, p.y + 5}; });
        for (std::size_t turn = 0; turn < 2 * points.size(); ++turn) {
            if (turn == points.size()) std::ranges::reverse(points);
            std::ranges::rotate(points, points.begin() + 1);
            expect_exact_cover(points);
        }
    }
}

TEST(Triangulator, CoversRandomStars) {
    std::mt19937 random(1);
    for (int corners = 4; corners < 200; ++corners) {
        std::vector<Vec3f> points;
        for (int corner = 0; corner < corners; ++corner) {
            const double angle = 2 * std::numbers::pi * corner / corners;
            points.push_back(
                convert<float>(Vec3d{0, std::cos(angle), std::sin(angle)} * static_cast<double>(1 + random() % 100)));
        }
        expect_exact_cover(points);
    }
}

TEST(Triangulator, APolygonThatCrossesItselfStillGetsTriangles) {
    const std::vector<Vec3f> bow_tie{{0, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0}};
    EXPECT_EQ(Triangulator().triangulate(consecutive_indices(4), bow_tie).size(), 6);
}

}  // namespace
}  // namespace tondo::test
