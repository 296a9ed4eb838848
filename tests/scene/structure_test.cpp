#include <limits>

#include "fixtures.hpp"
#include "scene/merge.hpp"
#include "scene/pose.hpp"
#include "scene/validate.hpp"
#include "support/scratch.hpp"

namespace tondo::test {
namespace {

using testing::ElementsAre;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

Primitive& first_primitive(Scene& scene) { return scene.meshes[0].primitives[0]; }
AnimationChannel& first_channel(Scene& scene) { return scene.animations[0].channels[0]; }

void expect_refusal(void (*damage)(Scene&), const std::string& message) {
    Scene scene = rigged_scene();
    damage(scene);
    EXPECT_THAT([&] { validate(scene); }, fails_with(message));
}

TEST(Validate, AcceptsWhatExportersReallyWrite) {
    Scene scene = rigged_scene();
    first_primitive(scene).positions[0].x = nan;
    first_primitive(scene).influences[1] = {65535, 0};
    first_channel(scene).times = {1, 1};
    scene.materials[0].normal_texture.uv_set = 3;
    scene.meshes.push_back({.primitives = {{}}});
    scene.images.emplace_back();
    EXPECT_NO_THROW(validate(scene));
    EXPECT_NO_THROW(validate({}));
}

TEST(Validate, NamesThePlaceOfAnIndexOutOfRange) {
    expect_refusal([](Scene& s) { s.nodes[0].mesh = 1; }, "node 0 \"body\": mesh 1 is out of range");
    expect_refusal([](Scene& s) { s.nodes[1].parent = -2; }, "node 1: parent -2");
    expect_refusal([](Scene& s) { s.nodes[1].skin = 1; }, "node 1: skin 1");
    expect_refusal([](Scene& s) { s.nodes[1].light = 1; }, "node 1: light 1");
    expect_refusal([](Scene& s) { s.nodes[1].camera = 1; }, "node 1: camera 1");
    expect_refusal([](Scene& s) { s.skins[0].joints[0] = none; }, "skin 0: node -1");
    expect_refusal([](Scene& s) { s.materials[0].emission_texture.image = 1; }, "material 0: image 1");
    expect_refusal([](Scene& s) { first_primitive(s).indices[1] = 3; }, "mesh 0: primitive 0: vertex 3");
    expect_refusal([](Scene& s) { first_primitive(s).material = 1; }, "primitive 0: material 1");
    expect_refusal([](Scene& s) { first_primitive(s).influences[2].joint = 1; }, "uses joint 1, but its skin has 1");
    expect_refusal([](Scene& s) { first_channel(s).node = 2; }, "animation 0: channel 0: node 2");
}

TEST(Validate, RefusesArraysOfTheWrongLength) {
    expect_refusal([](Scene& s) { first_primitive(s).indices.pop_back(); }, "2 indices are not a multiple of 3");
    expect_refusal([](Scene& s) { first_primitive(s).normals.pop_back(); }, "2 normals for 3 vertices");
    expect_refusal([](Scene& s) { first_primitive(s).uv_sets[0].pop_back(); }, "2 texture coordinates");
    expect_refusal([](Scene& s) { first_primitive(s).influences.pop_back(); }, "2 joint influences");
    expect_refusal([](Scene& s) { first_primitive(s).morph_targets = {{.positions = {{1, 2, 3}}}}; },
                   "morph target 0: 1 positions");
    expect_refusal([](Scene& s) { s.skins[0].joint_from_mesh.clear(); }, "0 inverse bind matrices");
    expect_refusal([](Scene& s) { s.images[0] = {.pixels = {{2, 2}, 3}}; }, "not 2x2 RGBA pixels");
    expect_refusal([](Scene& s) { first_channel(s).times.clear(); }, "no keys");
    expect_refusal([](Scene& s) { first_channel(s).interpolation = Interpolation::cubic_spline; },
                   "6 numbers do not make 6 values");
}

TEST(Validate, RefusesNumbersThatCannotBeUsed) {
    expect_refusal([](Scene& s) { s.nodes[1].rotation.w = nan; }, "node 1: the transform is not finite");
    expect_refusal([](Scene& s) { s.nodes[1].instances = {Transform::scaling(nan)}; }, "an instance's transform");
    expect_refusal([](Scene& s) { s.materials[0].roughness = nan; }, "material 0: a factor");
    expect_refusal([](Scene& s) { s.lights[0].intensity = nan; }, "light 0");
    expect_refusal([](Scene& s) { s.cameras[0].projection = Orthographic{nan}; }, "camera 0: the height");
    expect_refusal([](Scene& s) { first_channel(s).values[4] = nan; }, "a key is not finite");
    expect_refusal([](Scene& s) { first_channel(s).times = {1, 0}; }, "not in order");
}

TEST(Validate, RefusesCyclesOfAnyLength) {
    for (const int length : {1, 100'000}) {
        Scene scene;
        for (int node = 0; node < length; ++node) scene.nodes.push_back({.parent = (node + 1) % length});
        EXPECT_THAT([&] { validate(scene); }, fails_with("its own ancestor"));
    }
}

TEST(Validate, CountsElementsAfterInstancing) {
    Scene scene = scene_of(
        {.topology = Topology::points, .indices = std::vector<std::uint32_t>(1 << 20), .positions = {{0, 0, 0}}});
    scene.nodes[0].instances.resize(1025);
    EXPECT_THAT([&] { validate(scene); }, fails_with("after instancing"));
}

TEST(Merge, RenumbersEveryLinkAndHangsTheRootsFromTheParent) {
    Scene scene = rigged_scene();
    Scene model = rigged_scene();
    model.warnings = {"a guess"};
    const MergedModel merged = merge(scene, model, 0);

    validate(scene);
    EXPECT_EQ(merged.nodes, (IndexRange{2, 4}));
    const Node& body = scene.nodes[2];
    const Node& root = scene.nodes[3];
    EXPECT_THAT((std::vector{body.parent, body.mesh, body.skin, body.light}), ElementsAre(3, 1, 1, none));
    EXPECT_THAT((std::vector{root.parent, root.light, root.camera, root.mesh}), ElementsAre(0, 1, 1, none));
    EXPECT_EQ(scene.meshes[1].primitives[0].material, 1);
    EXPECT_EQ(scene.materials[1].normal_texture.image, 1);
    EXPECT_FALSE(scene.materials[1].base_color_texture);
    EXPECT_THAT(scene.skins[1].joints, ElementsAre(3));
    EXPECT_EQ(scene.animations[1].channels[0].node, 3);
    EXPECT_THAT(scene.warnings, ElementsAre("a guess"));
}

TEST(Merge, ASecondPlacingSharesItsMeshesButMovesByItself) {
    Scene scene{.nodes = {{}, {.translation = {10, 0, 0}}}};
    const MergedModel first = merge(scene, rigged_scene(), 0);
    const MergedModel second = place_again(scene, first, 1);

    validate(scene);
    EXPECT_EQ(second.meshes, first.meshes);
    EXPECT_THAT((std::vector{scene.meshes.size(), scene.materials.size(), scene.images.size()}), testing::Each(1));
    const Bounds bounds = posed_bounds(scene, pose_scene(scene, 1));
    EXPECT_THAT(bounds.low, is_near({0, 0, 4}));
    EXPECT_THAT(bounds.high, is_near({11, 1, 4}));
}

}  // namespace
}  // namespace tondo::test
