#include "support/stage.hpp"

namespace tondo::test {
namespace {

using testing::Each;
using testing::FloatNear;

struct Geometry : testing::Test, Stage {};

TEST_F(Geometry, ACameraInsideABoxSeesNoHole) {
    add(make_box({2, 300, 2}), unlit({1, 1, 1, 1}));
    options.size = {203, 117};
    for (const int samples : {1, 4, 16}) {
        options.aa = samples;
        for (const Vec3d target : {Vec3d{1, 0, 0}, Vec3d{1, 150, 1}, Vec3d{-1, -0.3, 0.7}, Vec3d{0.999, 9, 0}}) {
            const Frame frame = render(Camera::look_at({0.999, 0.1, 0}, target, Perspective{150}));
            EXPECT_EQ(mean_of(frame.linear, 3), 1) << samples << " samples";
        }
    }
}

TEST_F(Geometry, ATinySphereOfAMillionTrianglesHasNoHole) {
    const Primitive sphere = make_sphere(1, 1010);
    ASSERT_GE(sphere.indices.size(), 3'000'000U);
    Material one_sided = unlit({1, 1, 1, 1});
    one_sided.double_sided = false;
    add(sphere, one_sided, Transform::translation({0, 0, -5}));
    options.size = {16, 16};
    const Frame frame = render(ahead(Orthographic{4}));
    for (int y = 0; y < 16; ++y) {
        for (int x = 0; x < 16; ++x) {
            const double radius = std::hypot(x - 7.5, y - 7.5);
            if (std::abs(radius - 4) < 0.6) continue;
            EXPECT_EQ(frame.linear.at(x, y)[3], radius < 4 ? 1 : 0) << x << ", " << y;
        }
    }
}

TEST_F(Geometry, APlaneAtTwoHasDepthTwo) {
    add(make_plane({20, 20}), {}, upright(-2));
    options.pass = {Pass::depth, Pass::distance, Pass::normal, Pass::position};
    for (const Projection projection : {Projection(Perspective{90}), Projection(Orthographic{3})}) {
        const Frame frame = render(ahead(projection));
        EXPECT_THAT(frame.depth.values, Each(FloatNear(2, 1e-5F)));
        EXPECT_THAT(channel_of(frame.position, 2), Each(FloatNear(-2, 1e-5F)));
        EXPECT_THAT(channel_of(frame.normal, 2), Each(FloatNear(1, 1e-5F)));
        const bool is_parallel = std::holds_alternative<Orthographic>(projection);
        EXPECT_NEAR(*frame.distance.at(3, 5), is_parallel ? 2 : length(rgb_at(frame.position, 3, 5)), 1e-5);
    }
}

TEST_F(Geometry, APointLandsWhereTheIntrinsicsPutIt) {
    constexpr Intrinsics lens{310, 290, 40.3, 17.8};
    constexpr Vec3d point{-0.107, -0.093, -3};
    add(make_disc(0.05F), unlit({1, 1, 1, 1}), Transform::translation(point) * upright(0));
    options.aa = 16;
    const Frame frame = render(ahead(lens));
    Vec3d moments{};
    for (int y = 0; y < options.size.height; ++y) {
        for (int x = 0; x < options.size.width; ++x) {
            moments = moments + convert<double>(Vec3<int>{x, y, 1}) * frame.linear.at(x, y)[3];
        }
    }
    EXPECT_NEAR(moments.x / moments.z, lens.cx + lens.fx * point.x / 3, 0.05);
    EXPECT_NEAR(moments.y / moments.z, lens.cy - lens.fy * point.y / 3, 0.05);
}

TEST_F(Geometry, PassesTakeTheNearestSurfaceAndAreZeroElsewhere) {
    add(make_plane({2, 2}), unlit({0.2F, 0.4F, 0.6F, 1}), upright(-3));
    add(make_plane({1, 1}), unlit({1, 0, 0, 0.1F}, AlphaMode::blend), upright(-2)).id = 77;
    options.pass = {Pass::id, Pass::depth, Pass::albedo, Pass::uv};
    options.size = {8, 8};
    const Frame frame = render(ahead(Orthographic{4}));
    EXPECT_THAT(std::span(frame.id.at(0, 3), 8), testing::ElementsAre(0, 0, 1, 77, 77, 1, 0, 0));
    EXPECT_EQ(*frame.depth.at(0, 3), 0);
    EXPECT_THAT(rgb_at(frame.albedo, 2, 3), is_about({0.2F, 0.4F, 0.6F}, 1e-6F));
    EXPECT_THAT(rgb_at(frame.uv, 2, 3), is_about({0.125F, 0.375F, 0}, 1e-5F));
}

TEST_F(Geometry, AOneSidedFaceShowsOnlyItsFrontEvenIfMirrored) {
    options.pass = {Pass::normal};
    const Transform mirror{.x = {-1, 0, 0}};
    const Transform turn = Transform::rotation({0, 0, 1}, 180);
    const auto seen_normal = [&](bool double_sided, const Transform& change) {
        scene = {};
        add(make_plane({9, 9}), {.double_sided = double_sided}, upright(-2) * change);
        return middle_of(render().normal);
    };
    EXPECT_THAT(seen_normal(false, {}), is_about({0, 0, 1}, 1e-5F));
    EXPECT_THAT(seen_normal(false, mirror), is_about({0, 0, 1}, 1e-5F));
    EXPECT_THAT(seen_normal(false, turn), is_about({0, 0, 0}, 0));
    EXPECT_THAT(seen_normal(false, turn * mirror), is_about({0, 0, 0}, 0));
    EXPECT_THAT(seen_normal(true, turn), is_about({0, 0, 1}, 1e-5F));
    EXPECT_THAT(seen_normal(true, turn * mirror), is_about({0, 0, 1}, 1e-5F));
}

TEST_F(Geometry, PointsAndLinesHaveTheirSizeInPixels) {
    options.point_size = 4;
    options.line_width = 2;
    const auto covered_pixels = [&](const Primitive& primitive) {
        scene = {};
        add(primitive);
        return mean_of(render(ahead(Orthographic{48})).linear, 3) * static_cast<double>(options.size.area());
    };
    EXPECT_NEAR(covered_pixels({.topology = Topology::points, .indices = {0}, .positions = {{0.3F, 0.1F, -1}}}), 16,
                0.1);
    EXPECT_NEAR(
        covered_pixels({.topology = Topology::lines, .indices = {0, 1}, .positions = {{-12, -9, -1}, {12, 9, -4}}}),
        2 * (30 + 2), 2);
}

TEST_F(Geometry, ThePictureIsTheSameFarAwayAndAtAnyScale) {
    options.sun = Vec3d{1, 2, 1};
    const auto picture = [&](const Transform& place) {
        scene = {};
        add(make_knot(1, 0.2F), {}, place);
        return render(Camera::look_at(place.point({1, 2, 3}), place.origin)).linear;
    };
    const Image<float> expected = picture({});
    for (const Transform& place :
         {Transform::translation({1e7, -1e7, 1e7}), Transform::scaling(1e6), Transform::scaling(1e-6)}) {
        EXPECT_NEAR(mean_of(picture(place), 0), mean_of(expected, 0), 1e-4);
    }
}

}  // namespace
}  // namespace tondo::test
