#include <numbers>
#include <set>

#include "image/encode.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"

namespace tondo::test {
namespace {

/// An orthographic view, lit only by a sun behind the eye.
struct Look : testing::Test, Stage {
    Look() {
        options.size = {65, 65};
        options.aa = 1;
        options.env = EnvironmentPreset::none;
        options.sun = Vec3d{0, 0, 1};
        options.shadows = false;
    }

    Frame view(Shading shading) {
        options.shading = shading;
        return render(ahead(Orthographic{2.2}));
    }
};

float peak_of(const Frame& frame) { return std::ranges::max(channel_of(frame.linear, 0)); }

TEST_F(Look, PhongAddsAmbientDiffuseAndEmittedLight) {
    options.env = Color{{0.2F, 0.2F, 0.2F}};
    options.sun = Vec3d{std::numbers::sqrt3, 0, 1};
    add(make_plane({9, 9}), {.base_color = {0.5F, 1, 0, 1}, .emission = {0, 0, 0.3F}, .specular_strength = 0},
        upright(-3));
    EXPECT_THAT(middle_of(view(Shading::phong).linear), is_about({0.35F, 0.7F, 0.3F}, 2e-3F));
}

TEST_F(Look, GouraudMissesAHighlightBetweenVerticesThatPhongFinds) {
    options.sun.reset();
    add(make_plane({4, 4}), {.base_color = {0, 0, 0, 1}, .roughness = 0.3F}, upright(-3));
    add(Light{.intensity = 4}, Transform::translation({0, 0, -1}));
    EXPECT_GT(middle_of(view(Shading::phong).linear).x, 0.3F);
    EXPECT_LT(peak_of(view(Shading::gouraud)), 0.01F);
}

TEST_F(Look, GouraudIsPhongOnAFineMesh) {
    add(make_sphere(1, 256), {}, upright(-3));
    const Frame by_pixel = view(Shading::phong);
    EXPECT_GT(peak_of(by_pixel), 0.8F);
    EXPECT_THAT(view(Shading::gouraud).linear.values,
                testing::Pointwise(testing::FloatNear(3e-3F), by_pixel.linear.values));
}

TEST_F(Look, ToonHasAsManyLevelsAsSteps) {
    add(make_sphere(1), white(0, 1), upright(-3));
    options.outline = 0;
    for (const int steps : {2, 3, 5}) {
        options.toon_steps = steps;
        const std::vector<std::uint8_t> red = channel_of(view(Shading::toon).color, 0);
        EXPECT_EQ(std::set(red.begin(), red.end()).size(), steps);
    }
}

TEST_F(Look, ToonTakesItsColoursFromARamp) {
    const Scratch scratch;
    texture({2, 1}, {0, 0, 255, 255, 255, 0, 0, 255});
    write_file(scratch / "ramp.png", encode_png(scene.images[0].pixels, SampleMeaning::srgb));
    options.toon_ramp = scratch / "ramp.png";
    options.outline = 0;
    add(make_sphere(1), white(0, 1), upright(-3));
    const Frame frame = view(Shading::toon);
    EXPECT_THAT(middle_of(frame.linear), is_about({1, 0, 0}, 1e-3F));
    EXPECT_THAT(rgb_at(frame.linear, 4, 32), is_about({0, 0, 1}, 1e-3F));
}

TEST_F(Look, OutlinesFollowSilhouettesAndCreasesAlone) {
    add(make_box({1, 1, 1}), unlit({1, 1, 1, 1}),
        Transform::translation({0, 0, -3}) * Transform::rotation({0, 1, 0}, 45));
    options.background = Color{{1, 1, 1}};
    options.outline = 3;
    const Frame frame = view(Shading::pbr);
    std::vector<int> middles;
    float ink = 0;
    for (int x = 1; x < 64; ++x) {
        const auto is_dark = [&](int column) { return frame.linear.at(column, 32)[0] < 0.5F; };
        if (is_dark(x) && !is_dark(x - 1)) middles.push_back(x + 1);
        ink += 1 - frame.linear.at(x, 32)[0];
    }
    EXPECT_THAT(middles, testing::Pointwise(testing::DoubleNear(1.1), {11, 32, 53}));
    EXPECT_NEAR(ink, 9, 2);
}

TEST_F(Look, ASlopeThatFillsThePictureHasNoOutlineAtItsEdges) {
    add(make_plane({9, 9}), unlit({1, 1, 1, 1}),
        Transform::translation({0, 0, -9}) * Transform::rotation({1, 0, 0}, 25));
    options.outline = 3;
    EXPECT_THAT(channel_of(view(Shading::pbr).linear, 0), testing::Each(testing::FloatEq(1)));
}

TEST_F(Look, ClayIsOneGreyWhateverTheMaterial) {
    add(make_sphere(1), {.base_color = {1, 0, 0, 1}, .metallic = 1, .emission = {0, 1, 0}}, upright(-3));
    const Frame clay = view(Shading::clay);
    const Vec3f middle = middle_of(clay.linear);
    EXPECT_GT(middle.x, 0.2F);
    EXPECT_THAT(middle, is_about({middle.x, middle.x, middle.x}, 0.06F));
    scene.materials[0] = {.transmission = 1};
    EXPECT_TRUE(view(Shading::clay).linear == clay.linear);
}

TEST_F(Look, AWireframeDrawsTheEdgesOfTriangles) {
    add(make_plane({2, 2}), {}, upright(-3));
    options.line_width = 2;
    const Frame wire = view(Shading::wireframe);
    const Frame clay = view(Shading::clay);
    EXPECT_LT(middle_of(wire.linear).x, middle_of(clay.linear).x / 3);
    EXPECT_THAT(rgb_at(wire.linear, 32, 14), is_about(rgb_at(clay.linear, 32, 14), 1e-3F));
}

TEST_F(Look, UnlitGivesTheBaseColourWithNoToneCurve) {
    options.tonemap.reset();
    add(make_sphere(1), {.base_color = {1, 0.2159F, 0, 1}}, upright(-3));
    EXPECT_THAT(std::span(view(Shading::unlit).color.at(12, 32), 4), testing::ElementsAre(255, 128, 0, 255));
}

TEST_F(Look, TheGBufferComesAsPasses) {
    options.pass = {Pass::roughness, Pass::metallic, Pass::emission, Pass::occlusion};
    const Texture map = texture({1, 1}, {51, 0, 0, 255});
    add(make_plane({1, 1}), {.metallic = 0.25F, .roughness = 0.75F, .occlusion_texture = map, .emission = {1, 2, 3}},
        upright(-3));
    const Frame frame = view(Shading::pbr);
    EXPECT_NEAR(*frame.roughness.at(32, 32), 0.75F, 1e-5F);
    EXPECT_NEAR(*frame.metallic.at(32, 32), 0.25F, 1e-5F);
    EXPECT_NEAR(*frame.occlusion.at(32, 32), 0.2F, 2e-3F);
    EXPECT_THAT(middle_of(frame.emission), is_about({1, 2, 3}, 1e-5F));
    EXPECT_EQ(*frame.roughness.at(0, 0), 0);
}

TEST_F(Look, AReflectanceInGlslIsTheSameInBothModes) {
    options.sun = Vec3d{0.6, 0, 0.8};
    options.denoise = false;
    add(make_plane({9, 9}),
        {.reflectance = {.text = "uniform float gain; vec3 reflectance(vec3 l, vec3 v, vec3 n) {"
                                 "    return vec3(l.x, dot(v, n) * gain, base_color.b) / 3.14159265; }"},
         .reflectance_uniforms = {{"gain", {0.25}}}},
        upright(-3));
    for (const Mode mode : {Mode::raster, Mode::path}) {
        options.mode = mode;
        EXPECT_THAT(middle_of(view(Shading::pbr).linear), is_about({0.48F, 0.2F, 0.64F}, 0.01F));
    }
}

}  // namespace
}  // namespace tondo::test
