#include "tondo/load.hpp"

#include "scene/pose.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"
#include "tondo/frame.hpp"

namespace tondo {
namespace {

using test::fails_with;
using test::is_near;
using testing::ElementsAre;
using testing::Pair;

Bounds bounds_of(const Scene& scene) { return posed_bounds(scene, pose_scene(scene, std::nullopt)); }

/// The name and id of each node that has a mesh.
std::vector<std::pair<std::string, std::uint32_t>> parts_of(const Scene& scene) {
    std::vector<std::pair<std::string, std::uint32_t>> parts;
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) parts.emplace_back(node.name, node.id);
    }
    return parts;
}

class Loading : public testing::Test {
protected:
    LoadedScene load_text(std::string_view text, const std::vector<Setting>& settings = {}) const {
        return Loader({scratch.write("scene.toml", text)}, settings).load();
    }

    test::Scratch scratch;
    std::filesystem::path triangle = scratch.write("parts/wing.STL", test::triangle_stl);
};

TEST_F(Loading, TurnsTheModelsUpToTheWorlds) {
    EXPECT_THAT(bounds_of(load(triangle)).high, is_near({4, 2, 0}));
    EXPECT_THAT(bounds_of(load(triangle, {.input_up = Axis::y})).high, is_near({4, 0, 2}));
    const Scene z_up = load(triangle, {.world_up = Axis::z});
    EXPECT_THAT(bounds_of(z_up).high, is_near({4, 0, 2}));
    EXPECT_EQ(z_up.up, Axis::z);
}

TEST_F(Loading, NormalisesAllInputsTogetherAndRecordsHow) {
    const auto box = scratch.write("box.toml", "[[shapes]]\ntype = 'box'\nsize = 2\nposition = [7, 1, 0]");
    const std::vector<Setting> settings{{"normalize", "on"}};
    const LoadedScene loaded = Loader({triangle, box}, settings).load();
    EXPECT_THAT(bounds_of(loaded.scene).low, is_near({-0.5, -0.125, -0.125}));
    EXPECT_THAT(bounds_of(loaded.scene).high, is_near({0.5, 0.125, 0.125}));
    EXPECT_THAT(loaded.world_from_file.at(0).point({0, 0, 2}), is_near({-0.5, 0.125, 0}));
    EXPECT_THAT(parts_of(loaded.scene), ElementsAre(Pair("wing", 0), Pair("box", 0)));
}

TEST_F(Loading, TakesTheFormatFromAnOptionTheExtensionOrTheContent) {
    EXPECT_THAT([&] { load(scratch.write("upload.bin", "words")); }, fails_with("upload.bin: cannot tell the format"));
    EXPECT_EQ(load(scratch.write("upload.bin", test::triangle_stl)).meshes.size(), 1U);
    EXPECT_EQ(load(scratch.write("upload.ply", test::triangle_stl), {.input_format = ModelFormat::stl}).meshes.size(),
              1U);
}

TEST_F(Loading, WarnsOfAnEmptyScene) {
    EXPECT_THAT(load_text("").scene.warnings, ElementsAre(testing::HasSubstr("scene.toml: the scene has no mesh")));
    EXPECT_THAT(load(triangle).warnings, ElementsAre());
}

using SceneFiles = Loading;

TEST_F(SceneFiles, ScaleThenRotateThenMove) {
    for (const std::string rotation : {"[0, 0, 90]", "[0, 0, 1, 1]"}) {
        const Bounds bounds = bounds_of(load_text("[[models]]\nfile = 'parts/wing.STL'\nposition = [10, 0, 0]\n"
                                                  "scale = [2, 1, 1]\nrotation = " +
                                                  rotation)
                                            .scene);
        EXPECT_THAT(bounds.low, is_near({8, 0, 0}));
        EXPECT_THAT(bounds.high, is_near({10, 8, 0}));
    }
}

TEST_F(SceneFiles, ShareTheMeshesOfAModelThatIsPlacedAgain) {
    const Scene scene = load_text(R"(
        materials.red.base_color = [1, 0, 0]
        models = [{file = "parts/wing.STL", id = 7, name = "left"}, {file = "parts/wing.STL", material = "red"},
                  {file = "parts/wing.STL"}, {file = "parts/wing.STL", material = "red"}])")
                            .scene;
    EXPECT_THAT(parts_of(scene), ElementsAre(Pair("left", 7), Pair("wing", 0), Pair("wing", 0), Pair("wing", 0)));
    ASSERT_EQ(scene.meshes.size(), 2U);
    EXPECT_EQ(scene.meshes[0].primitives.at(0).material, none);
    EXPECT_EQ(scene.materials.at(scene.meshes[1].primitives.at(0).material).name, "red");
}

TEST_F(SceneFiles, StandShapesAlongTheirOwnUpAxis) {
    const auto size_of = [&](const std::string& shape) {
        return bounds_of(load_text("world_up = 'z'\n[[shapes]]\n" + shape).scene).size();
    };
    EXPECT_THAT(size_of("type = 'sphere'"), is_near({2, 2, 2}, 1e-5));
    EXPECT_THAT(size_of("type = 'box'\nsize = [1, 2, 3]\nrounding = 0.1"), is_near({1, 2, 3}, 1e-5));
    EXPECT_THAT(size_of("type = 'plane'\nsize = [4, 5]"), is_near({4, 5, 0}, 1e-5));
    EXPECT_THAT(size_of("type = 'disc'\nradius = 3"), is_near({6, 6, 0}, 1e-5));
    EXPECT_THAT(size_of("type = 'cylinder'\nheight = 5"), is_near({2, 2, 5}, 1e-5));
    EXPECT_THAT(size_of("type = 'cone'\nradius = 2"), is_near({4, 4, 2}, 1e-5));
    EXPECT_THAT(size_of("type = 'torus'"), is_near({2.5, 2.5, 0.5}, 1e-2));
}

TEST_F(SceneFiles, GiveMaterialsThatShareTheirImages) {
    Frame{.color = Image<std::uint8_t>({1, 1}, 4)}.save(scratch / "wood.png");
    const Scene scene = load_text(R"(
        [materials.wood]
        base_color_texture = { file = "wood.png", scale = 4, wrap = "mirror" }
        emission_texture = "wood.png"
        emission_strength = 3
        alpha = 0.5)")
                            .scene;
    EXPECT_EQ(scene.images.size(), 1U);
    const Material& wood = scene.materials.at(0);
    EXPECT_EQ(wood.base_color, (Vec4f{1, 1, 1, 0.5F}));
    EXPECT_EQ(wood.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(wood.emission, (Vec3f{3, 3, 3}));
    EXPECT_EQ(wood.base_color_texture, (Texture{0, {Wrap::mirror, Wrap::mirror}, 0, {4, 4}}));
}

TEST_F(SceneFiles, AimLights) {
    const Scene scene = load_text("[[lights]]\ntype = 'spot'\nposition = [0, 5, 0]\nouter_angle = 20").scene;
    EXPECT_EQ(scene.lights.at(0).outer_angle, 20);
    EXPECT_THAT(pose_scene(scene, std::nullopt).world_from_node.back().z, is_near({0, 1, 0}));
}

TEST_F(SceneFiles, SetOptionsThatFlagsOverride) {
    const std::string_view text =
        "\xEF\xBB\xBFsize = [64, 48]\r\npass = ['id', 'uv']\r\nshadows = false\r\n"
        "env = 'sky.hdr'\r\neye = [1, 2, 3]\r\naa = 16\r\n";
    const Options options = load_text(text, {{"aa", "1"}, {"azimuth", "5"}}).options;
    EXPECT_EQ(options.size, (Size{64, 48}));
    EXPECT_THAT(options.pass, ElementsAre(Pass::id, Pass::uv));
    EXPECT_FALSE(options.shadows);
    EXPECT_EQ(options.env, EnvironmentChoice(scratch / "sky.hdr"));
    EXPECT_EQ(options.aa, 1);
    EXPECT_FALSE(options.eye);
}

TEST_F(SceneFiles, UseTheirFirstCameraUnlessAnotherIsPlaced) {
    const std::string_view text = "cameras = [{eye = [0, 0, 5], ortho = 3}, {name = 'top', eye = [0, 5, 0]}]";
    EXPECT_EQ(load_text(text).scene.cameras.at(0).projection, Projection(Orthographic{3}));
    EXPECT_EQ(load_text(text).options.camera, "0");
    EXPECT_EQ(load_text(text, {{"fov", "20"}}).options.camera, "0");
    EXPECT_EQ(load_text(text, {{"camera", "top"}}).options.camera, "top");
    EXPECT_EQ(load_text(text, {{"azimuth", "30"}}).options.camera, "");
}

TEST_F(SceneFiles, NestButNotInACircle) {
    scratch.write("parts/pair.toml", "models = [{file = 'wing.STL'}, {file = 'wing.STL', name = 'tail'}]");
    EXPECT_THAT(parts_of(load_text("models = [{file = 'parts/pair.toml'}]").scene),
                ElementsAre(Pair("pair/wing", 0), Pair("pair/tail", 0)));
    scratch.write("parts/back.toml", "models = [{file = '../scene.toml'}]");
    EXPECT_THAT([&] { load_text("models = [{file = 'parts/back.toml'}]"); }, fails_with("cannot place itself"));
}

TEST_F(SceneFiles, GiveTheLineOfAMistake) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"\nsun_intensty = 2", "scene.toml:2: unknown key 'sun_intensty'; did you mean 'sun_intensity'?"},
        {"[[shape]]\ntype = 'box'", ":1: unknown key 'shape'; did you mean 'shapes'?"},
        {"[[shapes]]\ntype = 'sphere'\nraduis = 1", ":3: unknown key 'raduis'; did you mean 'radius'?"},
        {"[[shapes]]\ntpye = 'sphere'", ":2: unknown key 'tpye'; did you mean 'type'?"},
        {"[[shapes]]\ntype = 'sphear'", ":2: type: unknown value 'sphear'; did you mean 'sphere'?"},
        {"[[shapes]]\ntype = 'sphere'\naa = 4", "Options go at the top"},
        {"[[shapes]]\ntype = 'sphere'\nradius = -1", ":3: radius: -1 is out of range"},
        {"[[shapes]]\ntype = 'box'\nsize = [1, 2]", ":3: size: expected one number or 3"},
        {"[[shapes]]\ntype = 'box'\nmaterial = 'glod'\n[materials.gold]", ":3: material: unknown material 'glod'"},
        {"[[models]]\nflie = 'a.stl'", ":2: unknown key 'flie'; did you mean 'file'?"},
        {"[[models]]\nfile = 5", ":2: file: expected text"},
        {"[[models]]\nfile = 'gone.stl'", "gone.stl: cannot read"},
        {"\n[[cameras]]\nfov = 30", ":2: the key 'eye' is missing"},
        {"[lights]\nposition = [1, 2, 3]", "start with [[lights]]"},
        {"[materials.a]\ncolor = '#ffffff'", ":2: unknown key 'color'; did you mean 'base_color'?"},
        {"[materials.a]\nnormal_texture = 'gone.png'", ":2: normal_texture: "},
        {"shadows = 1", ":1: shadows: expected true or false"},
        {"fov = true", ":1: fov: true and false do not belong here"},
        {"fov = nan", "not a finite number"},
        {"fov = 30\northo = 2", ":2: ortho: it contradicts 'fov'"},
        {"workers = 2", ":1: workers: a scene file does not choose who renders it"},
        {"version = 2\nhologram = true", ":1: version: the file is of version 2"},
        {"\n\nsize = ", "scene.toml:3: "},
    };
    for (const auto& [text, message] : mistakes) EXPECT_THAT([&] { load_text(text); }, fails_with(message));
}

}  // namespace
}  // namespace tondo
