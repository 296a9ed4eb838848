#include "scene/deform.hpp"

#include "base/parallel.hpp"
#include "fixtures.hpp"
#include "scene/shapes.hpp"

namespace tondo::test {
namespace {

using testing::Each;

DeformedPrimitive deform_first(const Scene& scene) {
    return deform(scene, pose_scene(scene, {}), 0, scene.meshes[0].primitives[0]);
}

/// Binds every vertex to `joints` by the same influences.
Scene skinned(Primitive primitive, const std::vector<Transform>& joints, const std::vector<Influence>& influences) {
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        primitive.influences.insert(primitive.influences.end(), influences.begin(), influences.end());
    }
    Scene scene = scene_of(std::move(primitive));
    scene.nodes[0].skin = 0;
    Skin& skin = scene.skins.emplace_back();
    for (const Transform& joint : joints) {
        skin.joints.push_back(static_cast<int>(scene.nodes.size()));
        skin.joint_from_mesh.emplace_back();
        scene.nodes.push_back({.matrix = joint});
    }
    return scene;
}

Vec3d world_position(const DeformedPrimitive& deformed, int vertex) {
    return deformed.world_from_mesh.point(convert<double>(deformed.primitive.positions[vertex]));
}

TEST(Morph, AddsWeightedOffsetsToEveryAttribute) {
    Primitive primitive = unit_triangle();
    primitive.tangents.assign(3, {1, 0, 0, -1});
    primitive.colors.assign(3, {0.5F, 0.5F, 0.5F, 1});
    primitive.morph_targets = {{.positions = std::vector<Vec3f>(3, {0, 0, 2}),
                                .normals = std::vector<Vec3f>(3, {0, 2, 0}),
                                .tangents = std::vector<Vec3f>(3, {0, 0, 2}),
                                .colors = std::vector<Vec4f>(3, {0.5F, 4, -4, 0}),
                                .uv_sets = {std::vector<Vec2f>(3, {2, 4})}},
                               {.positions = std::vector<Vec3f>(3, {1, 0, 0})},
                               {.positions = std::vector<Vec3f>(3, {0, 9, 0})}};
    Scene scene = scene_of(primitive);
    scene.nodes[0].morph_weights = {0.5F, -2};

    const Primitive morphed = deform_first(scene).primitive;
    EXPECT_THAT(morphed.positions[0], is_near({-2, 0, 1}));
    EXPECT_THAT(morphed.normals[0], is_near({0, root_half, root_half}));
    EXPECT_THAT(morphed.tangents[0].xyz(), is_near({root_half, 0, root_half}));
    EXPECT_EQ(morphed.tangents[0].w, -1);
    EXPECT_EQ(morphed.colors[0], (Vec4f{0.75F, 1, 0, 1}));
    EXPECT_EQ(morphed.uv_sets[0][0], (Vec2f{1, 3}));
    EXPECT_TRUE(morphed.morph_targets.empty());
}

TEST(Morph, OnlyAWeightWithATargetDeforms) {
    Scene scene = scene_of({.morph_targets = {{}}});
    const auto deforms = [&](std::vector<float> weights) {
        scene.nodes[0].morph_weights = std::move(weights);
        return is_deformed(scene, pose_scene(scene, {}), 0, scene.meshes[0].primitives[0]);
    };
    EXPECT_FALSE(deforms({}));
    EXPECT_FALSE(deforms({0, 1}));
    EXPECT_TRUE(deforms({-1}));
}

TEST(Skin, AveragesAnyNumberOfJointsAndIgnoresItsOwnNode) {
    std::vector<Transform> joints;
    std::vector<Influence> influences{{9999, 0}};
    for (std::uint32_t joint = 0; joint < 9; ++joint) {
        joints.push_back(Transform::translation({0, 0, static_cast<double>(joint)}));
        influences.push_back({joint, 3});
    }
    Scene scene = skinned(unit_triangle(), joints, influences);
    scene.nodes[0].translation = {50, 50, 50};
    EXPECT_THAT(world_position(deform_first(scene), 1), is_near({1, 0, 4}));
}

TEST(Skin, AVertexWithoutWeightFollowsTheFirstJoint) {
    const Scene scene = skinned(unit_triangle(), {Transform::translation({0, 0, 3})}, {{7, 0}});
    EXPECT_THAT(world_position(deform_first(scene), 1), is_near({1, 0, 3}));
}

TEST(Skin, MovesNothingInItsBindPose) {
    const Transform bind = Transform::translation({1, 2, 3}) * Transform::rotation({1, 1, 0}, 70);
    Scene scene = skinned(unit_triangle(), {bind}, {{0, 1}});
    scene.skins[0].joint_from_mesh = {bind.inverse()};
    EXPECT_THAT(world_position(deform_first(scene), 2), is_near({0, 1, 0}));
}

TEST(Skin, ComesAfterMorphing) {
    Primitive primitive = unit_triangle();
    primitive.morph_targets = {{.positions = std::vector<Vec3f>(3, {1, 0, 0})}};
    Scene scene = skinned(primitive, {Transform::rotation({0, 0, 1}, 90)}, {{0, 1}});
    scene.nodes[0].morph_weights = {1};
    EXPECT_THAT(world_position(deform_first(scene), 0), is_near({0, 1, 0}));
}

TEST(Skin, KeepsTheFrameOnTheFrontOfAShearedOrMirroredSurface) {
    Primitive primitive = unit_triangle();
    primitive.tangents.assign(3, {1, 0, 0, 1});
    for (const double mirror : {1, -1}) {
        const Transform stretch{.x = {3 * mirror, 0, 0}, .z = {0, 0, 0.5}};
        const Transform joint = stretch * Transform::rotation({1, 2, 3}, 50);
        const Primitive result = deform_first(skinned(primitive, {joint}, {{0, 1}})).primitive;

        const Vec4f tangent = result.tangents[0];
        EXPECT_THAT(result.normals, Each(is_near(convert<double>(normalize(area_vector(result, 0))))));
        EXPECT_GT(dot(convert<double>(result.normals[0]), joint.z), 0);
        EXPECT_THAT(tangent.xyz(), is_near(normalize(joint.x)));
        EXPECT_GT(dot(convert<double>(cross(result.normals[0], tangent.xyz()) * tangent.w), joint.y), 0);
    }
}

TEST(Skin, StaysPreciseFarFromTheOrigin) {
    const Transform joint = Transform::translation({1e9, 0, 0}) * Transform::scaling(0.001);
    EXPECT_THAT(world_position(deform_first(skinned(unit_triangle(), {joint}, {{0, 1}})), 1),
                is_near({1e9 + 0.001, 0, 0}, 1e-6));
}

TEST(Skin, ReachesEveryVertexOfALargeMeshOnAnyNumberOfThreads) {
    const Primitive sphere = make_sphere(1, 200);
    Scene scene = skinned(sphere, {Transform::scaling(2)}, {{0, 1}});
    scene.meshes[0].primitives[0].morph_targets = {{.positions = sphere.positions}};
    scene.nodes[0].morph_weights = {1};
    std::vector<Vec3f> expected = sphere.positions;
    for (Vec3f& position : expected) position = position * 4;
    for (const int threads : {1, 2, 7}) {
        with_threads(threads, [&] { EXPECT_TRUE(deform_first(scene).primitive.positions == expected); });
    }
}

}  // namespace
}  // namespace tondo::test
