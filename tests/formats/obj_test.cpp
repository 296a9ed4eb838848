#include <charconv>
#include <random>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/scenes.hpp"
#include "formats/text_scanner.hpp"

namespace tondo::test {
namespace {

const std::string obj_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

Scene obj_scene(const std::string& content) { return read_obj(file_named("a.obj", content)); }

TEST(Obj, ATriangleIsTheSameHoweverItIsSaved) {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : obj_vertices + "f 1 2 3") utf16 += {letter, '\0'};
    for (const std::string& content :
         {obj_vertices + "f 1 2 3", obj_vertices + "f -3 -2 -1\nv 9 9 9\n", "f 1 2 3\n" + obj_vertices,
          obj_vertices + "f 1/ 2// 3/7/7 # a comment\\\n", obj_vertices + "f 1 \\\r\n 2\\\n3\n", utf16,
          std::string("\xEF\xBB\xBFv\t0 0 0 \r\n  v 1,0 0,0 -0\r\nv +0 1e0 .0 1\r\nf 1 2 3 \r\n\x1A"),
          std::string("v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r")}) {
        const Scene scene = obj_scene(content);
        EXPECT_EQ(corners_of(first_part(scene)), triangle_corners) << content;
        EXPECT_THAT(scene.warnings, IsEmpty());
    }
}

TEST(Obj, AConcavePolygonKeepsItsArea) {
    EXPECT_DOUBLE_EQ(area_of(first_part(obj_scene("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4\n"))), 6);
}

TEST(Obj, CornersAreSharedOnlyWhereAllTheirIndicesAre) {
    const Scene scene =
        obj_scene(obj_vertices + "v 1 1 0\nvt 0 0.25\nvt 1\nvn 0 0 6\nf 1/1/1 2/1/1 3/1/1\nf 2/1/1 4/1/1 3/2/1\n");
    EXPECT_THAT(first_part(scene).indices, ElementsAre(0, 1, 2, 1, 3, 4));
    EXPECT_EQ(first_part(scene).uv_sets.at(0).front(), (Vec2f{0, 0.75F}));
    EXPECT_EQ(first_part(scene).uv_sets.at(0).back(), (Vec2f{1, 1}));
    EXPECT_THAT(first_part(scene).normals, Each(Vec3f{0, 0, 1}));
}

TEST(Obj, ASmoothingGroupSharesNormalsWhateverTheWinding) {
    const std::string roof = "v 0 0 1\nv 0 1 1\nv -2 0 0\nv 2 0 0\n";
    EXPECT_THAT(first_part(obj_scene(roof + "s off\nf 1 2 3\nf 2 1 4\n")).normals, IsEmpty());
    for (const std::string faces : {"s 1\nf 1 2 3\nf 2 1 4\n", "s 1\nf 1 2 3\nf 1 2 4\n"}) {
        EXPECT_EQ(first_part(obj_scene(roof + faces)).normals.at(0), (Vec3f{0, 0, 1}));
    }
    EXPECT_LT(first_part(obj_scene(roof + "s 1\nf 1 2 3\ns 2\nf 2 1 4\n")).normals.at(0).x, -0.4F);
}

TEST(Obj, ASmoothingGroupCrossesMaterials) {
    const Scene scene = obj_scene("v 0 0 1\nv 0 1 1\nv -2 0 0\nv 2 0 0\ns 1\nusemtl a\nf 1 2 3\nusemtl b\nf 2 1 4\n");
    ASSERT_EQ(scene.meshes.at(0).primitives.size(), 2);
    for (const Primitive& part : scene.meshes[0].primitives) EXPECT_EQ(part.normals.at(0), (Vec3f{0, 0, 1}));
}

TEST(Obj, ObjectsOrElseGroupsBecomeNodes) {
    const auto names = [](const std::string& body) {
        std::vector<std::string> list;
        for (const Node& node : obj_scene(obj_vertices + body).nodes) list.push_back(node.name);
        return list;
    };
    EXPECT_THAT(names("g left leg\nf 1 2 3\ng b\nf 1 2 3\ng left leg\nf 1 2 3"), ElementsAre("left leg", "b"));
    EXPECT_THAT(names("f 1 2 3\no chair\ng x\nf 1 2 3\ng y\nf 1 2 3"), ElementsAre("a", "chair"));
}

TEST(Obj, LinesPointsAndCloudsAreDrawn) {
    const Scene scene = obj_scene(obj_vertices + "l 1 2 3\np 3 1\n");
    EXPECT_THAT(first_part(scene).indices, ElementsAre(0, 1, 1, 2));
    EXPECT_EQ(scene.meshes[0].primitives.at(1).topology, Topology::points);
    for (const std::string cloud : {"v 0 0 0 1 0.502 0\n", "v 0 0 0 255 128 0\n"}) {
        EXPECT_THAT(first_part(obj_scene(cloud)).colors, ElementsAre(is_color(1, middle_grey, 0)));
    }
}

TEST(Obj, ALongFileIsTheSameOnAnyNumberOfThreads) {
    constexpr int count = 20000;
    std::string content;
    for (int x = 0; x < count; ++x)
        content += formatted("v {0}.000000 0 0\nv {0} 1 0\nv {0} 0 1\nf -3 \\\n-2 \\\n-1\n", x);
    for (const int threads : {1, 3}) {
        with_threads(threads, [&] {
            const std::vector<Vec3f> corners = corners_of(first_part(obj_scene(content)));
            ASSERT_EQ(corners.size(), 3 * count);
            for (int x = 0; x < count; ++x) ASSERT_EQ(corners[3 * x + 1], (Vec3f{static_cast<float>(x), 1, 0}));
            EXPECT_THAT([&] { obj_scene(content + "f 1 2 x"); }, fails_with("line 120001: expected an index"));
        });
    }
}

TEST(Obj, AMistakeIsRefusedWithItsLine) {
    const auto refuses = [](const std::string& content, const std::string& message) {
        EXPECT_THAT([&] { obj_scene(content); }, fails_with("a.obj: " + message));
    };
    refuses("", "the file is empty");
    refuses(std::string("\x89PNG\0\0\0", 7), "not OBJ");
    refuses(obj_vertices + "f 1 2 4", "line 4: there is no vertex 4; the file has 3");
    refuses(obj_vertices + "f 0 1 2", "line 4: there is no vertex 0");
    refuses(obj_vertices + "f -4 1 2\nv 0 0 0", "line 4: there is no vertex -4");
    refuses(obj_vertices + "vt 0 0\nf 1/2 2/1 3/1", "line 5: there is no texture coordinate 2");
    refuses(obj_vertices + "f 1 2", "line 4: the file ends within a face");
    refuses("v 0 0\nv 1 1 1", "line 1: the line ends where a number should be");
}

TEST(TextScanner, RoundsEveryNumberCorrectly) {
    std::mt19937_64 random(5);
    for (int trial = 0; trial < 20000; ++trial) {
        const std::string text =
            formatted("{}{}.{:0{}}", trial % 2 == 0 ? "-" : "", random() % 100000000 >> random() % 27,
                      random() % 10000000000 >> random() % 34, 1 + random() % 10);
        double exact = 0;
        std::from_chars(text.data(), text.data() + text.size(), exact);
        ASSERT_EQ(TextScanner(text).number(), exact) << text;
    }
}

class Mtl : public testing::Test {
protected:
    Mtl() { scratch.write("model/red.tga", tga_of(1, {0xFFFF0000})); }

    Scene read(const std::string& lines, const std::string& libraries = "my library.mtl") const {
        scratch.write("model/my library.mtl", "\xEF\xBB\xBFnewmtl\tm \r\n" + lines);
        return read_obj(scratch.write(
            "model/a.obj", "mtllib " + libraries + "\r\nusemtl m\n" + obj_vertices + "vt 0 0\nf 1/1 2/1 3/1\n"));
    }
    Material material(const std::string& lines) const { return first_material(read(lines)); }

    Scratch scratch;
};

TEST_F(Mtl, FactorsBecomeAPhysicalMaterial) {
    const Material plastic = material("Kd 0,5 0,25 0 # orange\nKs 0\nNs 30\nKe 2 3 4\nd 0.5");
    EXPECT_THAT(plastic.base_color, is_color(0.5, 0.25, 0, 0.5));
    EXPECT_EQ(plastic.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(plastic.specular_strength, 0);
    EXPECT_FLOAT_EQ(plastic.roughness, 0.5);
    EXPECT_EQ(plastic.emission, (Vec3f{2, 3, 4}));

    EXPECT_EQ(material("Tr 0.25").base_color.w, 0.75);
    EXPECT_EQ(material("Tr 1").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material("d 1\nTr 0.5").alpha_mode, AlphaMode::opaque);
    EXPECT_EQ(material("Kd 0 0 0\nKs 1 0.8 0.3").metallic, 1);
    EXPECT_EQ(material("Kd 0 0 0\nKs 0.5 0.5 0.5").metallic, 0);
    EXPECT_EQ(material("Ns 900\nPr 0.75").roughness, 0.75);
    EXPECT_EQ(material("illum 7\nNi 1.25").ior, 1.25);
}

TEST_F(Mtl, ATextureIsFoundHoweverItIsNamed) {
    scratch.write("model/Maps/Caf\xC3\xA9 wood.TGA", tga_of(1, {0xFF010203}));
    scratch.write("Textures/steel.tga", tga_of(1, {0xFF010203}));
    for (const std::string name :
         {"Maps/Caf\xC3\xA9 wood.TGA", ".\\maps\\CAF\xC3\x89 WOOD.tga \t", "Maps/Caf\xE9 wood.TGA",
          "\"Maps/Cafe\xCC\x81 wood.TGA\"", "C:\\Users\\x\\maps\\caf\xC3\xA9 wood.tga", "/home/x/art/STEEL.tga",
          R"(..\..\old\steel.tga)", "-bm 1 -s 2 2 -clamp on -imfchan r steel.tga", "steel.tga -bm 0.2",
          "-s 2 2 Maps/Caf\xC3\xA9 wood.TGA -o 1 1"}) {
        const Scene scene = read("map_Kd " + name + "\r\n");
        ASSERT_THAT(scene.warnings, IsEmpty()) << name;
        EXPECT_THAT(texels_of(scene, first_material(scene).base_color_texture), ElementsAre(1, 2, 3, 255));
    }
}

TEST_F(Mtl, AMapIsTintedByAColourButNotDimmedByAGrey) {
    EXPECT_THAT(material("Kd 0.4 0.4 0.4\nmap_Kd red.tga").base_color, is_color(1, 1, 1));
    EXPECT_THAT(material("Kd 1 0.5 0\nmap_Kd red.tga").base_color, is_color(1, 0.5, 0));
    const Texture placed = material("map_Kd -s 2 0.5 1 -o 0.25 0.125 red.tga").base_color_texture;
    EXPECT_EQ(placed.scale, (Vec2f{2, 0.5}));
    EXPECT_EQ(placed.offset, (Vec2f{0.25, 0.375}));
}

TEST_F(Mtl, SeparateMapsAreCombined) {
    scratch.write("model/grey.tga", tga_of(2, {0xFF404040, 0xFFC0C0C0}));
    scratch.write("model/dark.tga", tga_of(1, {0xFF202020}));
    const Scene scene = read("map_Kd red.tga\nmap_d grey.tga\nmap_Pr grey.tga\nmap_Pm dark.tga");
    EXPECT_THAT(texels_of(scene, first_material(scene).base_color_texture),
                ElementsAre(255, 0, 0, 0x40, 255, 0, 0, 0xC0));
    EXPECT_THAT(texels_of(scene, first_material(scene).metallic_roughness_texture),
                ElementsAre(_, 0x40, 0x20, _, _, 0xC0, 0x20, _));
}

TEST_F(Mtl, ABumpMapHoldsNormalsOrHeights) {
    scratch.write("model/normals.tga", tga_of(1, {0xFF9080F0}));
    const Scene normals = read("map_Bump normals.tga");
    EXPECT_THAT(texels_of(normals, first_material(normals).normal_texture), ElementsAre(0x90, 0x80, 0xF0, 255));

    std::vector<std::uint32_t> ramp;
    for (std::uint32_t level = 0; level < 256; ++level) ramp.push_back(0xFF000000 + level * 0x010101);
    scratch.write("model/ramp.tga", tga_of(256, ramp));
    const Scene heights = read("bump ramp.tga");
    const std::vector<std::uint8_t> texels = texels_of(heights, first_material(heights).normal_texture);
    EXPECT_THAT(std::span(texels).subspan(400, 3), ElementsAre(127, 128, 255))
        << "it rises to the right, so it leans left";
}

TEST_F(Mtl, ASurfaceWhoseEmissionMapIsLostDoesNotGlow) {
    EXPECT_EQ(material("Ke 1 1 1\nmap_Ke red.tga").emission, (Vec3f{1, 1, 1}));
    EXPECT_EQ(material("Ke 1 1 1\nmap_Ke lost.png").emission, Vec3f{});
}

TEST_F(Mtl, OneObjectsVertexColoursLeaveAnothersMaterialAlone) {
    scratch.write("model/a.mtl", "newmtl m\nKd 1 0 0\n");
    const Scene scene = read_obj(scratch.write(
        "model/a.obj",
        "mtllib a.mtl\nusemtl m\no scan\nv 0 0 1 0 1 0\nv 1 0 1 0 1 0\nv 0 1 1 0 1 0\nf 1 2 3\no plain\n" +
            obj_vertices + "f 4 5 6\n"));
    EXPECT_THAT(first_part(scene).colors, testing::AllOf(testing::SizeIs(3), Each(is_color(0, 1, 0))));
    EXPECT_THAT(first_material(scene).base_color, is_color(1, 1, 1));
    const Primitive& plain = scene.meshes.at(1).primitives.at(0);
    EXPECT_THAT(plain.colors, IsEmpty());
    EXPECT_THAT(scene.materials.at(plain.material).base_color, is_color(1, 0, 0));
}

TEST_F(Mtl, WhatIsMissingIsNamedInAWarning) {
    EXPECT_THAT(read("map_Kd lost.png").warnings, ElementsAre(HasSubstr("a.obj: texture \"lost.png\" is left out")));
    EXPECT_THAT(read("", "lost.mtl").warnings, ElementsAre(HasSubstr("library \"lost.mtl\" is left out")));
    EXPECT_THAT(read("", "lost.mtl red.mtl").warnings, testing::SizeIs(2));
    scratch.write("model/wood.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
    EXPECT_THAT(read("map_Kd wood.ktx2").warnings,
                ElementsAre(HasSubstr("\"wood.ktx2\" is left out: it is a KTX2 image")));
}

TEST_F(Mtl, AFileThatIsNotWhatItIsNamedAsIsNeverQuoted) {
    scratch.write("model/keys.txt", "secret words\nKd secret\n");
    for (const Scene& scene : {read("map_Kd keys.txt"), read("", "keys.txt")}) {
        EXPECT_THAT(scene.warnings, ElementsAre(testing::Not(HasSubstr("secret"))));
    }
}

}  // namespace
}  // namespace tondo::test
