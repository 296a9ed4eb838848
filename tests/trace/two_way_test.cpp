#include <numbers>

#include "trace/room.hpp"

namespace tondo::test {
namespace {

struct TwoWay : testing::TestWithParam<Mode>, Room {
    TwoWay() { options.photon_radius = 0.3; }

    void add_balls(const Material& first, const Material& second) {
        add(exact_sphere(0.3F), first, at(0.3, 0.45, 0.3));
        add(make_sphere(0.3F, 24), second, at(-0.5, 0.3, -0.3));
    }
    void add_lenses() { add_balls(glass(), white(1, 0)); }

    void expect_same_as_path() {
        const Frame expected = render_in(Mode::path, 2048);
        ASSERT_GT(mean_of(expected.linear, 0), 0.01);
        options.photons = 2048;
        EXPECT_LT(worst_region(render_in(GetParam(), 1024).linear, expected.linear), 0.02);
    }
};

INSTANTIATE_TEST_SUITE_P(Modes, TwoWay, testing::Values(Mode::bidirectional, Mode::photon),
                         [](const auto& test) { return test.param == Mode::photon ? "Photon" : "Bidirectional"; });

TEST_P(TwoWay, SlowAgreesWithPathTracingUnderAnAreaLight) {
    add_lenses();
    add_area_light();
    expect_same_as_path();
}

TEST_P(TwoWay, SlowAgreesUnderTheSkyAndASun) {
    add_lenses();
    options.env = EnvironmentPreset::studio;
    options.sun = Vec3d{1, 2, 0.5};
    options.sun_angle = 25;
    expect_same_as_path();
}

TEST_P(TwoWay, SlowAgreesUnderLampsOfEachKind) {
    add_balls(white(1, 0.45F), {.base_color = {0.2F, 0.4F, 0.9F, 1}, .roughness = 0.4F});
    add(Light{.intensity = 1, .range = 2.5, .radius = 0.05}, at(0.6, 1.2, 0.8));
    add(Light{.type = LightType::spot, .intensity = 4, .inner_angle = 10, .outer_angle = 30}, overhead());
    options.sun = Vec3d{1, 1, 1};
    options.sun_intensity = 0.5;
    expect_same_as_path();
}

TEST_P(TwoWay, SlowAgreesForLayeredAndRoughMaterialsUnderATexturedLight) {
    Material frosted = glass();
    frosted.roughness = 0.3F;
    frosted.attenuation_color = {0.9F, 0.5F, 0.3F};
    frosted.attenuation_distance = 0.5F;
    add_balls(frosted, {.base_color = {0.2F, 0.6F, 0.2F, 1},
                        .diffuse_transmission = 0.4F,
                        .clearcoat = 1,
                        .sheen_color = {0.3F, 0.3F, 0.3F},
                        .sheen_roughness = 0.5F});
    add(make_plane({0.8F, 0.8F}), glass(1.5F, 0), at(-0.2, 1.2, 0.3));
    add(make_plane({0.6F, 0.6F}), {.base_color = {0, 0, 1, 0.5F}, .alpha_mode = AlphaMode::blend}, at(0.6, 1, -0.4));
    Material lamp = glowing(12);
    lamp.emission_texture = texture({2, 1}, {255, 200, 100, 255, 60, 120, 255, 255});
    add(make_plane({0.8F, 0.8F}), lamp, at(0.2, 2.1, 0.2));
    expect_same_as_path();
}

TEST_P(TwoWay, SlowAgreesWithDispersionAndSubsurfaceThroughALens) {
    Material prism = glass();
    prism.dispersion = 3;
    add_balls(prism, {.base_color = {0.8F, 0.7F, 0.5F, 1}, .subsurface = 1});
    add(Light{.type = LightType::area, .intensity = 5, .size = {1.5, 1.5}}, overhead());
    options.aperture = 0.3;
    options.filter = PixelFilter::gaussian;
    expect_same_as_path();
}

TEST_P(TwoWay, SlowAgreesForAMovingOrthographicCamera) {
    add_lenses();
    add_area_light();
    camera.projection = Orthographic{2.2};
    camera.motion = {camera.world_from_camera, at(0.4, 0, 0) * camera.world_from_camera};
    expect_same_as_path();
}

TEST_P(TwoWay, APointLightInAMirrorLightsTheFloorLikeItsImage) {
    scene = {};
    add(make_plane({4, 4}), matte(0.5F));
    add(make_plane({1, 1}), white(1, 0), at(0, 2, 0));
    add(Light{.intensity = 1}, at(0, 1, 0));
    options.size = {8, 8};
    options.lpe = {{"caustic", "LSDE"}};
    options.photon_radius = 1;
    options.photons = 4096;
    camera = Camera::look_at({0, 0.5, 0}, {}, Orthographic{0.4}, {0, 0, 1});
    const double expected = 0.5 / std::numbers::pi / 9;
    EXPECT_NEAR(mean_of(render_in(GetParam(), GetParam() == Mode::photon ? 32 : 2048).light_paths.at("caustic"), 1),
                expected, 0.07 * expected);
}

TEST_P(TwoWay, PassesThatPartitionThePathsSumToTheColor) {
    add_balls(glass(), {.base_color = {0.2F, 0.4F, 0.9F, 1}, .roughness = 0.2F});
    add_area_light();
    options.photons = 2048;
    options.lpe = {{"caustics", "LS+D(D|S)*E"}, {"diffuse", "LD(D|S)*E"}, {"mirrored", "LS*E"}};
    const Frame frame = render_in(GetParam(), 4);
    for (const auto& [name, pass] : frame.light_paths) EXPECT_GT(mean_of(pass, 0), 0) << name;
    for (std::size_t value = 0; value < frame.linear.values.size(); value += 4) {
        float sum = 0;
        for (const auto& [name, pass] : frame.light_paths) sum += pass.values[value];
        ASSERT_NEAR(sum, frame.linear.values[value], 1e-4F * (1 + sum));
    }
}

TEST_P(TwoWay, IsTheSameOnAnyNumberOfThreads) {
    add_lenses();
    add_area_light();
    options.size = {64, 48};
    options.threads = 1;
    const Frame expected = render_in(GetParam(), 3);
    options.threads = 5;
    EXPECT_TRUE(render_in(GetParam(), 3).linear == expected.linear);
}

TEST_P(TwoWay, SceneWithoutLightOrThingsIsBlack) {
    add_lenses();
    EXPECT_EQ(mean_of(render_in(GetParam(), 1).linear, 0), 0);
    scene = {};
    options.env = Color{{1, 1, 1}};
    EXPECT_EQ(mean_of(render_in(GetParam(), 1).linear, 3), 0);
}

}  // namespace
}  // namespace tondo::test
