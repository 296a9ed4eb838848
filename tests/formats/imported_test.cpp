#include "support/imported.hpp"

#include "base/fail.hpp"
#include "formats/scenes.hpp"

namespace tondo::test {
namespace {

const std::string dae_dart = "0 0 0 2 1 0 4 0 0 2 4 0";
const std::string fbx_dart = "0,0,0,2,1,0,4,0,0,2,4,0";

Scene dae_scene(const std::string& content) { return read_dae(file_named("a.dae", content)); }
Scene fbx_scene(const std::string& content) { return read_fbx(file_named("a.fbx", content)); }

TEST(Dae, HasItsUpAxisUnitAndConcavePolygons) {
    const Scene scene =
        dae_scene(dae_of(dae_dart, "<unit meter='0.25'/><up_axis> Z_UP </up_axis>", "<translate>1 2 3</translate>"));
    EXPECT_EQ(scene.up, Axis::z);
    EXPECT_EQ(scene.unit, 0.25);
    EXPECT_DOUBLE_EQ(area_of(first_part(scene)), 6);
    EXPECT_THAT(bounds_at(scene).high, is_near({5, 6, 3}));
}

TEST(Dae, HasItsTexturesAndCameras) {
    const Scratch scratch;
    scratch.write("Old Wood.tga", tga_of(1, {0xFF010203}));
    const std::string libraries =
        "<library_images><image id='i'><init_from>file:///C:/art/old%20wood.tga</init_from></image></library_images>"
        "<library_effects><effect id='e'><profile_COMMON><technique><lambert><diffuse><texture texture='i' "
        "texcoord='0'/>"
        "</diffuse></lambert></technique></profile_COMMON></effect></library_effects>"
        "<library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>"
        "<library_cameras><camera id='c' name='c'><optics><technique_common><perspective><yfov>30</yfov>"
        "<aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera></"
        "library_cameras>";
    const Scene scene =
        read_dae(scratch.write("a.dae", dae_of(dae_dart, "", "<instance_camera url='#c'/>", libraries)));
    EXPECT_THAT(texels_of(scene, first_material(scene).base_color_texture), ElementsAre(1, 2, 3, 255));
    EXPECT_NEAR(std::get<Perspective>(scene.cameras.at(0).projection).fov, 30, 1e-3);
}

TEST(Dae, ABrokenFileIsRefused) {
    const std::string whole = dae_of(dae_dart);
    EXPECT_THAT([&] { dae_scene(whole.substr(0, 300)); }, fails_with("a.dae: line 2: the file is cut short"));
    EXPECT_THAT([&] { dae_scene(replaced(whole, "0 1 2 3", "0 1 2 9")); }, fails_with("a.dae: "));
    EXPECT_THAT([] { dae_scene("<html/>"); }, fails_with("a.dae: not DAE"));
    EXPECT_THAT([&] { read_dae(file_named("a.dae", whole, {.nesting = 4})); }, fails_with("--max-nesting"));
}

TEST(Dae, SlowACycleOrABombOfNodesIsRefused) {
    std::string nodes = "<library_nodes><node id='n0'><instance_node url='#n0'/></node><node id='m0'/>";
    for (int level = 1; level < 40; ++level) {
        nodes += formatted("<node id='m{0}'><instance_node url='#m{1}'/><instance_node url='#m{1}'/></node>", level,
                           level - 1);
    }
    const auto placing = [&](const std::string& id) {
        return
            [=] { dae_scene(dae_of(dae_dart, "", "<instance_node url='#" + id + "'/>", nodes + "</library_nodes>")); };
    };
    EXPECT_THAT(placing("n0"), fails_with("a cycle of nodes"));
    EXPECT_THAT(placing("m39"), fails_with("--max-decompressed"));
}

TEST(Fbx, HasItsUpAxisAndUnit) {
    const Scene scene = fbx_scene(fbx_of(
        fbx_dart,
        "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"UnitScaleFactor\", \"double\", \"Number\", \"\",50\n"));
    EXPECT_EQ(scene.up, Axis::z);
    EXPECT_EQ(scene.unit, 0.5);
    EXPECT_DOUBLE_EQ(area_of(first_part(scene)), 6);
    EXPECT_THAT(bounds_at(scene).high, is_near({4, 4, 0}));
}

TEST(Fbx, OneColourThroughoutIsKeptUnlessItIsGrey) {
    const auto colors_of = [](const std::string& color) {
        const std::string layer = formatted(
            "LayerElementColor: 0 {{\nMappingInformationType: \"ByVertice\"\nReferenceInformationType: \"Direct\"\n"
            "Colors: *16 {{\na: {0},{0},{0},{0}\n}}\n}}\n"
            "Layer: 0 {{\nLayerElement: {{\nType: \"LayerElementColor\"\nTypedIndex: 0\n}}\n}}\nVertices:",
            color);
        return first_part(fbx_scene(replaced(fbx_of(fbx_dart), "Vertices:", layer))).colors;
    };
    EXPECT_EQ(colors_of("1,0,0,1"), std::vector<Vec4f>(4, {1, 0, 0, 1}));
    EXPECT_TRUE(colors_of("0.5,0.5,0.5,1").empty());
}

/// An animation of one second, in which `property` of object 3 goes from 0 to `value`, along `curve`.
std::pair<std::string, std::string> fbx_animation(const std::string& property, const std::string& curve, int value) {
    const std::string objects = formatted(R"(AnimationStack: 10, "AnimStack::rise", "" {{
        Properties70:  {{
            P: "LocalStop", "KTime", "Time", "",46186158000
        }}
    }}
    AnimationLayer: 11, "AnimLayer::", "" {{
    }}
    AnimationCurveNode: 12, "AnimCurveNode::{}", "" {{
    }}
    AnimationCurve: 13, "AnimCurve::", "" {{
        KeyTime: *2 {{
            a: 0,46186158000
        }}
        KeyValueFloat: *2 {{
            a: 0,{}
        }}
    }}
    )",
                                          property, value);
    return {objects, formatted("C: \"OO\",11,10\nC: \"OO\",12,11\nC: \"OP\",12,3, \"{}\"\nC: \"OP\",13,12, \"d|{}\"\n",
                               property, curve)};
}

TEST(Fbx, ABoneMovesOnlyItsVertices) {
    const std::string identity = ": *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n";
    const std::string skin =
        "Model: 3, \"Model::bone\", \"LimbNode\" {\n}\nDeformer: 4, \"Deformer::\", \"Skin\" {\n}\n"
        "Deformer: 5, \"SubDeformer::\", \"Cluster\" {\nIndexes: *1 {\na: 3\n}\nWeights: *1 {\na: 1\n}\nTransform" +
        identity + "TransformLink" + identity + "}\n";
    const auto [curves, links] = fbx_animation("Lcl Translation", "Z", 8);
    const Scene scene = fbx_scene(
        fbx_of(fbx_dart, "", skin + curves, "C: \"OO\",3,0\nC: \"OO\",4,1\nC: \"OO\",5,4\nC: \"OO\",3,5\n" + links));
    EXPECT_EQ(scene.animations.at(0).name, "rise");
    EXPECT_THAT(bounds_at(scene).high, is_near({4, 4, 0}, 1e-5));
    EXPECT_THAT(bounds_at(scene, 0.25).high, is_near({4, 4, 2}, 1e-5));
    EXPECT_THAT(bounds_at(scene, 0.25).low, is_near({0, 0, 0}, 1e-5));
}

TEST(Fbx, ABlendShapeIsAnimated) {
    const std::string shape =
        "Deformer: 4, \"Deformer::\", \"BlendShape\" {\n}\nDeformer: 3, \"SubDeformer::up\", \"BlendShapeChannel\" "
        "{\n}\n"
        "Geometry: 5, \"Geometry::up\", \"Shape\" {\nIndexes: *1 {\na: 3\n}\nVertices: *3 {\na: 0,0,8\n}\n}\n";
    const auto [curves, links] = fbx_animation("DeformPercent", "DeformPercent", 100);
    const Scene scene =
        fbx_scene(fbx_of(fbx_dart, "", shape + curves, "C: \"OO\",4,1\nC: \"OO\",3,4\nC: \"OO\",5,3\n" + links));
    EXPECT_THAT(bounds_at(scene).high, is_near({4, 4, 0}, 1e-5));
    EXPECT_THAT(bounds_at(scene, 0.5).high, is_near({4, 4, 4}, 1e-5));
}

class BinaryFbxWriter {
public:
    explicit BinaryFbxWriter(int version) : field_(version < 7500 ? 4 : 8) {
        file = std::string("Kaydara FBX Binary  \0\x1A\0", 23) + little_endian(version, 4);
    }

    void record(const std::string& name, const std::vector<std::string>& properties,
                const std::function<void()>& inside = {}) {
        const std::size_t start = file.size();
        std::string joined;
        for (const std::string& property : properties) joined += property;
        file += std::string(field_, '\0') + little_endian(properties.size(), field_) +
                little_endian(joined.size(), field_) + static_cast<char>(name.size()) + name + joined;
        if (inside) inside();
        if (inside) end_list();
        file.replace(start, field_, little_endian(file.size(), field_));
    }
    void end_list() { file.append(3 * field_ + 1, '\0'); }

    std::string file;

private:
    int field_;
};

std::string binary_fbx_dart(int version, double offset) {
    const auto text = [](const std::string& value) { return 'S' + little_endian(value.size(), 4) + value; };
    const auto id = [](int value) { return 'L' + little_endian(value, 8); };
    const std::string doubles =
        bytes_of<double>({offset, 0, 0, offset + 0.2, 0.1, 0, offset + 0.4, 0, 0, offset + 0.2, 0.4, 0});
    const std::string packed =
        "\x78\x01" + deflated(doubles) +
        little_endian(__builtin_bswap32(libdeflate_adler32(1, doubles.data(), doubles.size())), 4);
    BinaryFbxWriter out(version);
    out.record("FBXHeaderExtension", {}, [&] { out.record("FBXVersion", {'I' + little_endian(version, 4)}); });
    out.record("Objects", {}, [&] {
        out.record("Geometry", {id(1), text("g"), text("Mesh")}, [&] {
            out.record("Vertices",
                       {'d' + little_endian(12, 4) + little_endian(1, 4) + little_endian(packed.size(), 4) + packed});
            out.record("PolygonVertexIndex",
                       {'i' + little_endian(4, 8) + little_endian(16, 4) + bytes_of<int>({0, 1, 2, -4})});
        });
        out.record("Model", {id(2), text("m"), text("Mesh")},
                   [&] { out.record("Version", {'I' + little_endian(232, 4)}); });
    });
    out.record("Connections", {}, [&] {
        out.record("C", {text("OO"), id(2), id(0)});
        out.record("C", {text("OO"), id(1), id(2)});
    });
    out.end_list();
    return out.file;
}

TEST(Fbx, BinaryCoordinatesFarFromTheOriginKeepTheirShape) {
    for (const int version : {7400, 7700}) {
        const Scene scene = fbx_scene(binary_fbx_dart(version, 1e7));
        EXPECT_NEAR(area_of(first_part(scene)), 0.06, 1e-7);
        EXPECT_THAT(bounds_at(scene).high, is_near({1e7 + 0.4, 0.4, 0}, 1e-6));
    }
}

TEST(Fbx, AnOldOrCutFileIsRefusedByName) {
    EXPECT_THAT([] { fbx_scene(binary_fbx_dart(6100, 0)); }, fails_with("a.fbx: this is FBX 6100"));
    EXPECT_THAT([] { fbx_scene(replaced(fbx_of(fbx_dart), "7400", "6100")); }, fails_with("a.fbx: this is FBX 6100"));
    EXPECT_THAT([] { fbx_scene(binary_fbx_dart(7400, 0).substr(0, 200)); }, fails_with("a.fbx: the file is cut short"));
    EXPECT_THAT([] { fbx_scene(fbx_of(fbx_dart).substr(0, 200)); }, fails_with("a.fbx: the file is cut short"));
}

}  // namespace
}  // namespace tondo::test
