#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "base/parallel.hpp"
#include "fixtures.hpp"
#include "math/angles.hpp"
#include "scene/pose.hpp"
#include "scene/shapes.hpp"
#include "scene/subdivide.hpp"
#include "scene/tangents.hpp"
#include "scene/validate.hpp"
#include "scene/weld.hpp"

namespace tondo::test {
namespace {

using testing::Each;
using testing::ElementsAre;

/// Negative if the faces point inward.
double volume_of(const Primitive& shape) {
    double volume = 0;
    for (std::size_t triangle = 0; triangle < shape.indices.size() / 3; ++triangle) {
        volume += dot(area_vector(shape, triangle), shape.positions[shape.indices[3 * triangle]]) / 6;
    }
    return volume;
}

/// Whether each edge, by its exact positions, is walked as often one way as the other.
bool is_watertight(const Primitive& shape) {
    std::map<std::array<float, 6>, int> balance;
    for (std::size_t corner = 0; corner < shape.indices.size(); ++corner) {
        const Vec3f from = shape.positions[shape.indices[corner]];
        const Vec3f to = shape.positions[shape.indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        ++balance[{from.x, from.y, from.z, to.x, to.y, to.z}];
        --balance[{to.x, to.y, to.z, from.x, from.y, from.z}];
    }
    return std::ranges::all_of(balance, [](const auto& edge) { return edge.second == 0; });
}

std::vector<Primitive> solids(int segments) {
    return {make_sphere(2, segments),
            make_box({1, 2, 3}),
            make_box({1, 2, 3}, 0.3F, segments),
            make_box({2, 2, 2}, 5, segments),
            make_cylinder(0.7F, 3, segments),
            make_cone(0.7F, 3, segments),
            make_torus(2, 0.5F, segments),
            make_knot(1, 0.1F, 2, 3, segments),
            make_knot(1, 0.1F, 6, 4, segments)};
}

TEST(Shapes, SolidsAreValidAndWatertightAtAnyResolution) {
    for (const int segments : {3, 7, 24}) {
        for (const Primitive& solid : solids(segments)) {
            validate(scene_of(solid));
            EXPECT_TRUE(is_watertight(solid));
            EXPECT_GT(volume_of(solid), 0);
        }
    }
}

TEST(Shapes, EncloseTheVolumesOfGeometry) {
    const auto near = [](double volume) { return testing::DoubleNear(volume, volume * 0.003); };
    EXPECT_THAT(volume_of(make_sphere(2)), near(32 * pi / 3));
    EXPECT_THAT(volume_of(make_box({1, 2, 3})), near(6));
    // A unit core, six slabs, twelve quarter cylinders and eight eighths of a ball.
    EXPECT_THAT(volume_of(make_box({3, 3, 3}, 1)), near(1 + 6 + 3 * pi + 4 * pi / 3));
    EXPECT_THAT(volume_of(make_cylinder(2, 3)), near(12 * pi));
    EXPECT_THAT(volume_of(make_cone(2, 3)), near(4 * pi));
    EXPECT_THAT(volume_of(make_torus(2, 0.5F)), near(pi * pi));
}

TEST(Shapes, AreCentredWithYAsTheirAxis) {
    const auto expect_size = [](const Primitive& shape, const Vec3d& size) {
        const Scene scene = scene_of(shape);
        const Bounds bounds = posed_bounds(scene, pose_scene(scene, {}));
        EXPECT_THAT(bounds.high, is_near(size / 2));
        EXPECT_THAT(bounds.low, is_near(size / -2));
    };
    expect_size(make_box({1, 2, 3}, 0.25F), {1, 2, 3});
    expect_size(make_plane({2, 5}), {2, 0, 5});
    expect_size(make_disc(2), {4, 0, 4});
    expect_size(make_cylinder(1, 5), {2, 5, 2});
    expect_size(make_cone(1, 5), {2, 5, 2});
    expect_size(make_torus(2, 0.5F), {5, 1, 5});
}

TEST(Shapes, HaveUnitNormalsOnTheirFrontsAndUnmirroredTextures) {
    std::vector<Primitive> shapes = solids(48);
    shapes.insert(shapes.end(), {make_plane({1, 2}), make_disc(1)});
    for (const Primitive& shape : shapes) {
        for (std::size_t corner = 0; corner < shape.indices.size(); ++corner) {
            const Vec3d front = convert<double>(normalize(area_vector(shape, corner / 3)));
            ASSERT_THAT(shape.normals[shape.indices[corner]], is_near(front, 0.15));
            ASSERT_NEAR(length(shape.normals[shape.indices[corner]]), 1, 1e-6);
        }
        EXPECT_THAT(with_tangents(shape, 0).tangents, Each(testing::Field(&Vec4f::w, 1)));
    }
    EXPECT_THAT(make_plane({1, 1}).normals, Each(is_near({0, 1, 0})));
    EXPECT_THAT(make_disc(1).normals, Each(is_near({0, 1, 0})));
}

TEST(Weld, JoinsOnlyEqualVerticesWhateverTheSignOfZero) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<Vec3f> positions{{0, 1, 2}, {-0.0F, 1, 2}, {0, 1, 2}, {0, 1, 2}, {nan, 0, 0}, {nan, 0, 0}};
    std::vector<Vec3f> normals(6);
    std::vector<Vec2f> uvs(6);
    normals[2].z = 1;
    uvs[3].y = 1;
    EXPECT_THAT(weld(positions, normals, uvs), ElementsAre(0, 0, 2, 3, 4, 4));
}

/// `unit_triangle`, and beside it a triangle of vertices 0 and 2 and a new one.
Primitive with_neighbour(const Vec3f& position, const Vec2f& uv) {
    Primitive primitive = unit_triangle();
    primitive.indices.insert(primitive.indices.end(), {0, 2, 3});
    primitive.positions.push_back(position);
    primitive.normals.push_back({0, 0, 1});
    primitive.uv_sets[0].push_back(uv);
    return primitive;
}

TEST(Tangents, PointRightWithTheBitangentUpTheImage) {
    for (const float size : {1e-6F, 1.0F, 1e6F}) {
        Primitive primitive = unit_triangle();
        for (Vec3f& position : primitive.positions) position = position * size;
        for (const Vec4f& tangent : with_tangents(primitive, 0).tangents) {
            EXPECT_THAT(tangent.xyz(), is_near({1, 0, 0}));
            EXPECT_THAT(cross({0, 0, 1}, tangent.xyz()) * tangent.w, is_near({0, 1, 0}));
        }
    }
}

TEST(Tangents, FollowTheChosenUvSetInThePlaneOfTheVertexNormal) {
    Primitive primitive = unit_triangle();
    primitive.uv_sets.push_back({{0, 0}, {0, 1}, {1, 0}});
    primitive.normals[0] = {0, root_half, root_half};
    EXPECT_THAT(with_tangents(primitive, 1).tangents[0].xyz(), is_near({0, root_half, -root_half}));
}

TEST(Tangents, AreWeightedByAngleNotArea) {
    // The large neighbour has 45 degrees at vertex 0, against 90, and its u runs along (1, 1).
    const Primitive primitive = with_neighbour({-5, 5, 0}, {-5, -9});
    const Vec3d expected = normalize(Vec3d{1, 0, 0} * 90 + Vec3d{root_half, root_half, 0} * 45);
    EXPECT_THAT(with_tangents(primitive, 0).tangents[0].xyz(), is_near(expected));
}

TEST(Tangents, DoNotDependOnHowVerticesAreShared) {
    const Primitive shared = with_neighbour({-5, 5, 0}, {-5, -9});
    Primitive apart{.uv_sets = {{}}};
    for (const std::uint32_t vertex : shared.indices) {
        apart.indices.push_back(static_cast<std::uint32_t>(apart.positions.size()));
        apart.positions.push_back(shared.positions[vertex]);
        apart.normals.push_back(shared.normals[vertex]);
        apart.uv_sets[0].push_back(shared.uv_sets[0][vertex]);
    }
    for (std::size_t corner = 0; corner < 6; ++corner) {
        EXPECT_EQ(with_tangents(apart, 0).tangents[corner], with_tangents(shared, 0).tangents[shared.indices[corner]]);
    }
}

TEST(Tangents, SplitAMirrorSeamWithAllItsAttributes) {
    Primitive primitive = with_neighbour({-1, 0, 0}, {1, 1});
    for (std::uint32_t joint = 0; joint < 8; ++joint) primitive.influences.push_back({joint, 0.5F});
    primitive.morph_targets = {{.positions = primitive.positions}};

    const Primitive result = with_tangents(primitive, 0);
    validate(scene_of(result));
    EXPECT_EQ(result.positions.size(), 6);
    EXPECT_EQ(result.morph_targets[0].positions, result.positions);
    for (std::size_t corner = 0; corner < 6; ++corner) {
        const std::size_t vertex = result.indices[corner];
        const float side = corner < 3 ? 1 : -1;
        EXPECT_EQ(result.positions[vertex], primitive.positions[primitive.indices[corner]]);
        EXPECT_EQ(result.influences[2 * vertex + 1].joint, 2 * primitive.indices[corner] + 1);
        EXPECT_THAT(result.tangents[vertex].xyz(), is_near({side, 0, 0}));
        EXPECT_EQ(result.tangents[vertex].w, side);
    }
}

TEST(Tangents, ATriangleWithoutUvAreaTakesItsNeighboursFrame) {
    Primitive primitive = with_neighbour({-1, 0, 0}, {0, 1});
    primitive.uv_sets[0][1] = {-1, 1};
    const Primitive result = with_tangents(primitive, 0);
    EXPECT_EQ(result.indices, primitive.indices);
    EXPECT_THAT(result.tangents[0].xyz(), is_near({-1, 0, 0}));
    EXPECT_THAT(result.tangents, Each(testing::Field(&Vec4f::w, -1)));
}

TEST(Tangents, MakeAFrameFromMissingOrUselessUvs) {
    Primitive sphere = make_sphere(1, 8);
    sphere.uv_sets[0].assign(sphere.positions.size(), {std::numeric_limits<float>::quiet_NaN(), 0});
    for (const int uv_set : {0, 5}) {
        const Primitive result = with_tangents(sphere, uv_set);
        for (std::size_t vertex = 0; vertex < result.positions.size(); ++vertex) {
            EXPECT_NEAR(length(result.tangents[vertex].xyz()), 1, 1e-6);
            EXPECT_NEAR(dot(result.tangents[vertex].xyz(), result.normals[vertex]), 0, 1e-6);
        }
    }
}

TEST(Tangents, RunAroundALargeTorusAlikeOnAnyNumberOfThreads) {
    const Primitive torus = make_torus(2, 1, 300);
    const std::vector<Vec4f> tangents = with_tangents(torus, 0).tangents;
    for (std::size_t vertex = 0; vertex < tangents.size(); ++vertex) {
        ASSERT_GT(dot(tangents[vertex].xyz(), normalize(cross({0, 1, 0}, torus.positions[vertex]))), 0.999);
    }
    for (const int threads : {1, 7}) {
        with_threads(threads, [&] { EXPECT_TRUE(with_tangents(torus, 0).tangents == tangents); });
    }
}

TEST(Subdivision, EachPieceHasThePropertyOfItsFace) {
    Primitive pair{.indices = {0, 1, 2, 3, 4, 5},
                   .positions = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 1}, {2, 0, 1}, {0, 2, 1}}};
    pair.properties = {{"level", {10, 11}, true}, {"x", {0, 4, 0, 0, 2, 0}}};
    subdivide(pair, 1);
    ASSERT_GT(pair.indices.size(), 60U);
    ASSERT_EQ(pair.properties.at(0).values.size(), pair.indices.size() / 3);
    for (std::size_t corner = 0; corner < pair.indices.size(); ++corner) {
        const std::uint32_t vertex = pair.indices[corner];
        EXPECT_EQ(pair.properties[0].values[corner / 3], 10 + pair.positions[vertex].z);
        EXPECT_EQ(pair.properties.at(1).values.at(vertex), pair.positions[vertex].x);
    }
}

}  // namespace
}  // namespace tondo::test
