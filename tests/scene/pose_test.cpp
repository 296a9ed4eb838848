#include "scene/pose.hpp"

#include <cmath>
#include <limits>

#include "fixtures.hpp"
#include "math/angles.hpp"
#include "scene/animation.hpp"
#include "scene/shapes.hpp"

namespace tondo::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

AnimationChannel slide(int node, float distance) {
    return {.node = node, .times = {0, 1}, .values = {0, 0, 0, distance, 0, 0}};
}

/// Where +X points under a rotation channel.
Vec3d turned_x(const AnimationChannel& channel, double time) {
    const Scene scene{.nodes = {{}}, .animations = {{.channels = {channel}}}};
    return pose_scene(scene, time).world_from_node[0].x;
}

TEST(Animation, LinearKeysBlendAndHoldAtTheEnds) {
    const AnimationChannel channel{
        .property = AnimatedProperty::morph_weights, .times = {1, 3}, .values = {0, 8, 4, 0}};
    EXPECT_THAT(sample_channel(channel, -1e300), ElementsAre(0, 8));
    EXPECT_THAT(sample_channel(channel, 1.5), ElementsAre(1, 6));
    EXPECT_THAT(sample_channel(channel, 1e300), ElementsAre(4, 0));
}

TEST(Animation, AStepIsTakenAtItsKey) {
    const AnimationChannel channel{.property = AnimatedProperty::morph_weights,
                                   .interpolation = Interpolation::step,
                                   .times = {0, 0.1F, 1},
                                   .values = {1, 2, 3}};
    EXPECT_THAT(sample_channel(channel, 0.099), ElementsAre(1));
    EXPECT_THAT(sample_channel(channel, 0.1), ElementsAre(2));
    EXPECT_THAT(sample_channel(channel, 0.999), ElementsAre(2));
}

TEST(Animation, KeysAtOneTimeMakeAJump) {
    const AnimationChannel channel{
        .property = AnimatedProperty::morph_weights, .times = {0, 1, 1, 2}, .values = {0, 2, 10, 12}};
    EXPECT_THAT(sample_channel(channel, 0.5), ElementsAre(1));
    EXPECT_THAT(sample_channel(channel, 1), ElementsAre(10));
}

TEST(Animation, ASplineReproducesACubic) {
    // t^3 and its slope at t = 1 and t = 3. The outer tangents play no part.
    const AnimationChannel channel{.property = AnimatedProperty::morph_weights,
                                   .interpolation = Interpolation::cubic_spline,
                                   .times = {1, 3},
                                   .values = {99, 1, 3, 27, 27, 99}};
    for (const double t : {1.0, 1.25, 2.0, 2.75, 3.0}) {
        EXPECT_THAT(sample_channel(channel, t), ElementsAre(DoubleNear(t * t * t, 1e-12)));
    }
}

TEST(Animation, ASplineOfRotationsStaysOnTheUnitSphere) {
    AnimationChannel channel{.property = AnimatedProperty::rotation,
                             .interpolation = Interpolation::cubic_spline,
                             .times = {0, 1},
                             .values = std::vector<float>(24)};
    channel.values[7] = 1;   // No turn,
    channel.values[18] = 1;  // then half a turn about Z.
    EXPECT_THAT(sample_channel(channel, 0.5),
                ElementsAre(0, 0, DoubleNear(root_half, 1e-6), DoubleNear(root_half, 1e-6)));
}

TEST(Animation, RotationsTurnSteadilyTheShortWay) {
    const Vec3d expected{std::cos(to_radians(22.5)), std::sin(to_radians(22.5)), 0};
    for (const float scale : {1.0F, -1.0F, 3.0F}) {
        const AnimationChannel channel{.node = 0,
                                       .property = AnimatedProperty::rotation,
                                       .times = {0, 4},
                                       .values = {0, 0, 0, 1, 0, 0, scale * root_half, scale * root_half}};
        EXPECT_THAT(turned_x(channel, 1), is_near(expected));
    }
}

TEST(Animation, OppositeQuaternionsAreOneRotation) {
    const AnimationChannel channel{
        .node = 0, .property = AnimatedProperty::rotation, .times = {0, 1}, .values = {0, 0, 1, 0, 0, 0, -1, 0}};
    EXPECT_THAT(turned_x(channel, 0.5), is_near({-1, 0, 0}));
}

TEST(Pose, ScalesThenRotatesThenTranslatesThenAppliesTheMatrixAndTheParent) {
    const Scene scene{.nodes = {{.parent = 1,
                                 .translation = {1, 0, 0},
                                 .rotation = {0, 0, root_half, root_half},
                                 .scale = {2, 1, 1},
                                 .matrix = Transform::scaling(10)},
                                {.translation = {0, 0, 5}}}};
    EXPECT_THAT(pose_scene(scene, {}).world_from_node[0].point({1, 0, 0}), is_near({10, 20, 5}));
}

TEST(Pose, WithoutATimeNothingIsAnimated) {
    const Scene scene{.nodes = {{.translation = {7, 0, 0}}}, .animations = {{.channels = {slide(0, 1)}}}};
    EXPECT_EQ(pose_scene(scene, {}).world_from_node[0].origin.x, 7);
    EXPECT_EQ(pose_scene(scene, 0).world_from_node[0].origin.x, 0);
}

TEST(Pose, AnimationsPlayTogetherUnlessTheyAreRivals) {
    const Scene scene{
        .nodes = {{}, {}, {}},
        .animations = {
            {.channels = {slide(0, 1)}}, {.channels = {slide(1, 2), slide(0, 2)}}, {.channels = {slide(2, 3)}}}};
    const Pose pose = pose_scene(scene, 1);
    EXPECT_EQ(pose.world_from_node[0].origin.x, 1);
    EXPECT_EQ(pose.world_from_node[1].origin.x, 0);
    EXPECT_EQ(pose.world_from_node[2].origin.x, 3);
}

TEST(Pose, FollowsAChainOfAHundredThousandNodesListedLeafFirst) {
    constexpr int depth = 100'000;
    Scene scene;
    for (int node = 1; node <= depth; ++node) {
        scene.nodes.push_back({.parent = node < depth ? node : none, .translation = {1, 0, 0}});
    }
    EXPECT_EQ(pose_scene(scene, {}).world_from_node[0].origin.x, depth);
}

Bounds bounds_at(const Scene& scene, std::optional<double> time = {}) {
    return posed_bounds(scene, pose_scene(scene, time));
}

TEST(Bounds, FitTheVerticesRatherThanTheirTurnedBox) {
    Scene scene = scene_of(make_sphere(1, 256));
    scene.nodes[0].matrix = Transform::rotation({1, 2, 3}, 45);
    EXPECT_THAT(bounds_at(scene).size(), is_near({2, 2, 2}, 1e-3));
}

TEST(Bounds, SkipUnusedAndNonFiniteVertices) {
    Primitive primitive = unit_triangle();
    primitive.positions.insert(primitive.positions.end(), {{9, 9, 9}, {std::numeric_limits<float>::infinity(), 5, 5}});
    primitive.indices.insert(primitive.indices.end(), {0, 1, 4});
    EXPECT_EQ(bounds_at(scene_of(primitive)).high, (Vec3d{1, 1, 0}));
    EXPECT_TRUE(bounds_at(scene_of({})).empty());
}

TEST(Bounds, CoverEveryInstanceWithinItsNode) {
    Scene scene = scene_of(unit_triangle());
    scene.nodes[0].scale = {2, 2, 2};
    for (const double x : {3, 8, 5}) scene.nodes[0].instances.push_back(Transform::translation({x, 0, 0}));
    EXPECT_EQ(bounds_at(scene).low, (Vec3d{6, 0, 0}));
    EXPECT_EQ(bounds_at(scene).high, (Vec3d{18, 2, 0}));
}

TEST(Bounds, FollowAnAnimatedSkin) { EXPECT_THAT(bounds_at(rigged_scene(), 0.5).high, is_near({1, 1, 2})); }

}  // namespace
}  // namespace tondo::test
