// Properties of clipping, over seeded random triangles.

#include "raster/clip.hpp"

#include <gmock/gmock.h>

#include <random>

namespace tondo::test {
namespace {

/// As often outside each plane as inside.
Vec4f random_clip_point(std::mt19937& random) {
    std::uniform_real_distribution<float> any(-1, 1);
    return {2 * any(random) * guard_band, 2 * any(random) * guard_band, any(random), 0.5F + any(random)};
}

/// Positive for a point that clipping keeps.
double clearance(const Vec4d& point) {
    return point.w - std::max({point.z, std::abs(point.x) / guard_band, std::abs(point.y) / guard_band});
}

TEST(Clip, KeepsJustThePointsThatAreInside) {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> share(0, 1);
    int kept = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const std::array triangle{random_clip_point(random), random_clip_point(random), random_clip_point(random)};
        const ClippedPolygon polygon = clip_triangle(triangle);
        for (int corner = 0; corner < polygon.count; ++corner) ASSERT_GT(clearance(polygon.corners[corner]), -1e-12);

        const Vec4d a = convert<double>(triangle[0]);
        const Vec4d b = convert<double>(triangle[1]);
        const Vec4d c = convert<double>(triangle[2]);
        const auto turn = [](const Vec4d& from, const Vec4d& to, const Vec4d& point) {
            return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
        };
        const Vec4d on_edge = a + (b - a) * share(random);
        const Vec4d point = on_edge + (c - on_edge) * share(random);
        bool is_held = polygon.count >= 3;
        for (int corner = 0; corner < polygon.count; ++corner) {
            is_held &=
                turn(polygon.corners[corner], polygon.corners[(corner + 1) % polygon.count], point) * turn(a, b, c) >=
                0;
        }
        ASSERT_EQ(is_held, clearance(point) > 0) << "trial " << trial;
        kept += is_held ? 1 : 0;
    }
    EXPECT_GT(kept, 200);
}

TEST(Clip, CutsAnEdgeAtTheSamePointFromEitherSide) {
    std::mt19937 random(12);
    int compared = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        const Vec4f inside{0, 0, 0, 1};
        const Vec4f end = random_clip_point(random);
        const ClippedPolygon left = clip_triangle({inside, end, Vec4f{1, 0, 0, 1}});
        const ClippedPolygon right = clip_triangle({end, inside, Vec4f{0, 1, 0, 1}});
        const auto others = std::span(right.corners).first(right.count);
        ASSERT_GT(std::ranges::count(others, left.corners[1]), 0) << "trial " << trial;
        compared += left.corners[1] != convert<double>(end) ? 1 : 0;
    }
    EXPECT_GT(compared, 1000);
}

}  // namespace
}  // namespace tondo::test
