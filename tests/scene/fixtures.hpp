#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numbers>
#include <ostream>
#include <utility>

#include "tondo/scene.hpp"

namespace tondo {

template <class T>
std::ostream& operator<<(std::ostream& stream, const Vec3<T>& v) {
    return stream << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

namespace test {

inline constexpr float root_half = std::numbers::sqrt2_v<float> / 2;

/// Matches a vector of either precision.
inline auto is_near(const Vec3d& expected, double tolerance = 1e-5) {
    const auto distance = [=](const auto& actual) { return length(convert<double>(actual) - expected); };
    return testing::ResultOf("distance from " + testing::PrintToString(expected), distance, testing::Le(tolerance));
}

/// Faces +Z, with a texture upright on it.
inline Primitive unit_triangle() {
    return {.indices = {0, 1, 2},
            .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
            .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
            .uv_sets = {{{0, 1}, {1, 1}, {0, 0}}}};
}

/// One node that draws `primitive`.
inline Scene scene_of(Primitive primitive) {
    return {.nodes = {{.mesh = 0}}, .meshes = {{.primitives = {std::move(primitive)}}}};
}

/// Twice the triangle's area, along the normal of its front.
inline Vec3f area_vector(const Primitive& primitive, std::size_t triangle) {
    const auto corner = [&](std::size_t index) { return primitive.positions[primitive.indices[3 * triangle + index]]; };
    return cross(corner(1) - corner(0), corner(2) - corner(0));
}

/// A valid scene with one of everything: a textured, skinned triangle, an animated joint, a light and a camera.
inline Scene rigged_scene() {
    Primitive triangle = unit_triangle();
    triangle.material = 0;
    triangle.influences.assign(3, {0, 1});
    Scene scene = scene_of(triangle);
    scene.nodes = {{.name = "body", .parent = 1, .mesh = 0, .skin = 0}, {.light = 0, .camera = 0}};
    scene.materials = {{.normal_texture = {.image = 0}}};
    scene.images = {{.name = "bumps", .encoded = SharedBytes::adopt(Buffer<std::uint8_t>(1))}};
    scene.skins = {{.joints = {1}, .joint_from_mesh = {Transform{}}}};
    scene.lights.resize(1);
    scene.cameras.resize(1);
    scene.animations = {{.channels = {{.node = 1, .times = {0, 1}, .values = {0, 0, 0, 0, 0, 4}}}}};
    return scene;
}

}  // namespace test
}  // namespace tondo
