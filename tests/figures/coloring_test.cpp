#include "support/scratch.hpp"
#include "support/stage.hpp"
#include "tondo/load.hpp"

namespace tondo::test {
namespace {

/// Ten pixels to a unit, unlit, from blue through green to red.
struct Chart : Stage {
    Chart() {
        options = {.size = {41, 21}, .env = EnvironmentPreset::none, .shading = Shading::unlit, .aa = 1};
        configure(options, std::vector<Setting>{{"colormap", "#0000ff,#00ff00,#ff0000"}});
    }

    Frame draw() const { return render(Camera::look_at({0, 0, 5}, {}, Orthographic{2.1})); }
    Vec3f levels_at(double x, double y = 0) const {
        const Frame frame = draw();
        const std::uint8_t* const pixel =
            frame.color.at(static_cast<int>(std::lround(20 + 10 * x)), static_cast<int>(std::lround(10 - 10 * y)));
        return convert<float>(Vec3<int>{pixel[0], pixel[1], pixel[2]});
    }
};

TEST(ColorBy, AValueIsInterpolatedBeforeItIsLookedUp) {
    Chart chart;
    chart.add(make_plane({4, 2}), {}, upright(0));
    chart.options.color_by = "x";
    EXPECT_THAT(chart.levels_at(0), is_about({0, 255, 0}, 2));
    EXPECT_THAT(chart.levels_at(1), is_about({127.5, 127.5, 0}, 2));
    chart.options.range = Vec2d{1, -1};
    EXPECT_THAT(chart.levels_at(1.5), is_about({0, 0, 255}, 1));
    EXPECT_THAT(chart.levels_at(-0.5), is_about({127.5, 127.5, 0}, 2));
    chart.options.colormap = Colormap::viridis;
    EXPECT_THAT(chart.levels_at(-1.5), is_about({0xFD, 0xE7, 0x25}, 1));
}

TEST(ColorBy, InstancesTakeTheColoursOfTheirPlacesAndKeepTheirId) {
    Chart chart;
    chart.add(make_plane({1, 1}), {}, upright(0)).instances = {Transform::translation({-1.5, 0, 0}),
                                                               Transform::translation({1.5, 0, 0})};
    chart.add(make_plane({1, 1}), {}, upright(0));
    chart.options.pass = {Pass::color, Pass::id};
    const Frame plain = chart.draw();
    chart.options.color_by = "x";
    EXPECT_TRUE(chart.draw().id == plain.id);
    EXPECT_THAT(chart.levels_at(-1.5), is_about({0, 64, 191}, 2));
    EXPECT_THAT(chart.levels_at(1.5), is_about({191, 64, 0}, 2));
}

TEST(ColorBy, APlyFileHasPropertiesOfVerticesAndOfFaces) {
    const auto ply = [](const std::string& face_colors, const std::string& color) {
        return "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty double heat\n"
               "element face 2\nproperty list uchar int vertex_indices\nproperty int zone\n" +
               face_colors + "end_header\n-2 -1 10\n0 -1 20\n2 -1 30\n-2 1 10\n0 1 20\n2 1 30\n4 0 1 4 3 7" + color +
               "\n4 1 2 5 4 9" + color + "\n";
    };
    for (const std::string& file :
         {ply("", ""), ply("property uchar red\nproperty uchar green\nproperty uchar blue\n", " 9 9 9")}) {
        Chart chart;
        chart.scene = load(Scratch().write("plate.ply", file));
        chart.options.color_by = "heat";
        EXPECT_THAT(chart.levels_at(-1), is_about({0, 127.5, 127.5}, 2));
        chart.options.color_by = "zone";
        EXPECT_THAT(chart.levels_at(-0.1), is_about({0, 0, 255}, 1));
        EXPECT_THAT(chart.levels_at(0.1), is_about({255, 0, 0}, 1));
        chart.options.color_by = "haet";
        EXPECT_THAT([&] { chart.draw(); }, fails_with<UsageError>("did you mean 'heat'"));
    }
}

TEST(ColorBy, AGltfFileHasAttributesOfItsOwnAndWhatHasNoValueIsGrey) {
    const Scratch scratch;
    const std::vector<float> numbers{-2, -1, 0, 2, -1, 0, 0, 1, 0, 5, 5, 9};
    write_file(scratch / "data.bin", std::span(reinterpret_cast<const std::uint8_t*>(numbers.data()), 48));
    Chart chart;
    chart.scene = load(scratch.write("plate.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "_HEAT": 1, "_BROKEN": 7}}]}],
        "buffers": [{"uri": "data.bin", "byteLength": 48}], "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "SCALAR"}]})"));
    chart.add(make_plane({9, 9}), {}, upright(-1));
    chart.options.color_by = "_HEAT";
    EXPECT_THAT(chart.levels_at(0), is_about({0, 255, 0}, 2));
    EXPECT_THAT(chart.levels_at(1.8, 0.8), is_about({160, 160, 160}, 1));
}

TEST(Restyle, OneColourReplacesMaterialsAndVertexColours) {
    Chart chart;
    Primitive plane = make_plane({4, 2});
    plane.colors.assign(plane.positions.size(), {0, 1, 0, 1});
    chart.add(plane, unlit({1, 0, 0, 0.2}, AlphaMode::blend), upright(0));
    configure(chart.options, std::vector<Setting>{{"color", "#336699"}});
    EXPECT_THAT(chart.levels_at(0), is_about({0x33, 0x66, 0x99}, 0));
}

TEST(Restyle, NormalsAreThoseOfFacesOrTheirMean) {
    // A roof whose sides share no vertices, and whose own normals are wrong.
    Chart chart;
    chart.add({.indices = {0, 1, 2, 3, 4, 5},
               .positions = {{0, -1, 1}, {0, 1, 1}, {-1, 0, 0}, {0, 1, 1}, {0, -1, 1}, {1, 0, 0}},
               .normals = std::vector<Vec3f>(6, {0, 1, 0})});
    chart.options.pass = {Pass::normal};
    chart.options.normals = Normals::flat;
    EXPECT_THAT(rgb_at(chart.draw().normal, 21, 10), is_about({0.7071, 0, 0.7071}, 1e-3));
    chart.options.normals = Normals::smooth;
    EXPECT_THAT(rgb_at(chart.draw().normal, 20, 10), is_about({0, 0, 1}, 1e-3));
}

TEST(Restyle, APointIsAsWideAsItsSize) {
    Chart chart;
    chart.add({.topology = Topology::points, .indices = {0}, .positions = {{0, 0, 0}}});
    chart.options.point_size = 5;
    EXPECT_EQ(std::ranges::count(channel_of(chart.draw().color, 3), 255), 25);
}

}  // namespace
}  // namespace tondo::test
