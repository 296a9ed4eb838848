#pragma once

// Small scenes for tests that render.

#include <gmock/gmock.h>

#include "scene/shapes.hpp"
#include "tondo/renderer.hpp"

namespace tondo::test {

inline Material unlit(const Vec4f& color, AlphaMode mode = AlphaMode::opaque) {
    return {.workflow = Workflow::unlit, .base_color = color, .alpha_mode = mode};
}

inline Material white(float metallic, float roughness) {
    return {.base_color = {1, 1, 1, 1}, .metallic = metallic, .roughness = roughness};
}

/// Puts a shape that faces +Y at `z` on the axis, facing +Z, with u to the right and v down.
inline Transform upright(double z) { return Transform::translation({0, 0, z}) * Transform::rotation({1, 0, 0}, 90); }

/// At the origin, looking down -Z.
inline Camera ahead(const Projection& projection = {}) { return {{}, projection}; }

struct Stage {
    Scene scene;
    Options options{.size = {64, 48}, .env = Color{{1, 1, 1}}, .tonemap = ToneCurve::none, .exposure = 0.0};

    Node& add(Primitive shape, const Material& material = {}, const Transform& place = {}) {
        shape.material = static_cast<int>(scene.materials.size());
        scene.materials.push_back(material);
        scene.meshes.push_back({.primitives = {std::move(shape)}});
        return scene.nodes.emplace_back(Node{.matrix = place, .mesh = static_cast<int>(scene.meshes.size()) - 1});
    }

    void add(const Light& light, const Transform& place) {
        scene.nodes.push_back({.matrix = place, .light = static_cast<int>(scene.lights.size())});
        scene.lights.push_back(light);
    }

    /// `rgba` is the rows from the top.
    Texture texture(Size size, const std::vector<std::uint8_t>& rgba, const Sampler& sampler = {}) {
        Image<std::uint8_t> pixels(size, 4);
        std::ranges::copy(rgba, pixels.values.begin());
        scene.images.push_back({.pixels = std::move(pixels)});
        return {.image = static_cast<int>(scene.images.size()) - 1, .sampler = sampler};
    }

    Frame render(const Camera& camera = ahead()) const { return Renderer(scene, options).render(camera); }
};

template <class T>
std::vector<T> channel_of(const Image<T>& image, int channel) {
    std::vector<T> values;
    for (std::size_t index = channel; index < image.values.size(); index += image.channels) {
        values.push_back(image.values[index]);
    }
    return values;
}

template <class T>
double mean_of(const Image<T>& image, int channel) {
    double sum = 0;
    for (const T value : channel_of(image, channel)) sum += value;
    return sum / static_cast<double>(image.size.area());
}

inline Vec3f rgb_at(const Image<float>& image, int x, int y) {
    return {image.at(x, y)[0], image.at(x, y)[1], image.at(x, y)[2]};
}

inline Vec3f middle_of(const Image<float>& image) { return rgb_at(image, image.size.width / 2, image.size.height / 2); }

inline auto is_about(const Vec3f& expected, float tolerance) {
    return testing::FieldsAre(testing::FloatNear(expected.x, tolerance), testing::FloatNear(expected.y, tolerance),
                              testing::FloatNear(expected.z, tolerance));
}

}  // namespace tondo::test
