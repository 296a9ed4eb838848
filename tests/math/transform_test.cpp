// Properties of transforms, over seeded random ones.

#include "tondo/transform.hpp"

#include <random>

#include "support/models.hpp"

namespace tondo::test {
namespace {

TEST(Transforms, ComposeInvertAndCarryNormals) {
    std::mt19937 random(13);
    std::uniform_real_distribution<double> any(-1, 1);
    const auto vector = [&] { return Vec3d{any(random), any(random), any(random)}; };
    const auto factor = [&] { return std::copysign(std::exp(2 * any(random)), any(random)); };
    for (int trial = 0; trial < 1000; ++trial) {
        const Vec3d scale{factor(), factor(), factor()};
        const Transform first =
            Transform::from_parts(vector() * 100, {any(random), any(random), any(random), any(random)}, scale);
        const Vec3d axis = vector();
        const Transform turn = Transform::rotation(axis, 360 * any(random));
        const Vec3d point = vector();

        ASSERT_THAT((turn * first).point(point), is_near(turn.point(first.point(point))));
        ASSERT_THAT(first.inverse().point(first.point(point)), is_near(point));
        ASSERT_NEAR((turn * first).determinant(), scale.x * scale.y * scale.z, 1e-9);
        ASSERT_THAT(turn.vector(axis), is_near(axis));
        ASSERT_NEAR(length(turn.vector(point)), length(point), 1e-12);

        const Vec3d normal = first.for_normals().vector(axis);
        ASSERT_NEAR(dot(normalize(normal), first.vector(cross(axis, point))), 0, 1e-9);
        ASSERT_GT(dot(normal, first.vector(axis)), 0) << "it stays on its side of the surface";

        const Transform camera = Transform::look_at(point, axis, vector());
        ASSERT_THAT(camera.inverse().point(axis), is_near({0, 0, -length(axis - point)}));
        ASSERT_NEAR(camera.determinant(), 1, 1e-9);
    }
}

}  // namespace
}  // namespace tondo::test
