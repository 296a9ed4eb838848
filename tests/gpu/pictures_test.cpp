// With TONDO_DEVICE_MODULE set to the CUDA module, these run on a card. Otherwise they run its stages on the processor.

#include <numeric>

#include "gpu/device.hpp"
#include "support/scratch.hpp"
#include "trace/room.hpp"

namespace tondo::test {
namespace {

struct OnDevice : testing::Test, Room {
    OnDevice() {
        setenv("TONDO_DEVICE_MODULE", TONDO_HOST_DEVICE, 0);
        options.spp = 16;
    }

    Frame render_on(Device device) {
        options.device = device;
        return render(camera);
    }

    /// Both draw the same numbers, so they differ by far less than two seeds do.
    void expect_same_as_cpu() {
        const Frame expected = render_on(Device::cpu);
        const Frame found = render_on(Device::cuda);
        ASSERT_GT(mean_of(expected.linear, 0), 0.01);
        ++options.seed;
        EXPECT_LT(mean_difference(found.linear, expected.linear),
                  0.25 * mean_difference(render_on(Device::cpu).linear, expected.linear));
        EXPECT_LT(worst_region(found.linear, expected.linear), 0.02);
        for (const auto& [name, pass] : expected.light_paths)
            EXPECT_LT(worst_region(found.light_paths.at(name), pass), 0.03) << name;
    }

    static double mean_difference(const Image<float>& a, const Image<float>& b) {
        return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0, std::plus(),
                                  [](float x, float y) { return std::abs(x - y); }) /
               static_cast<double>(a.values.size());
    }
    void add_ball(const Material& material, double x, double z) {
        add(make_sphere(0.25F, 16), material, at(x, 0.3, z));
    }
};

TEST_F(OnDevice, EveryKindOfLightIsAsOnTheProcessor) {
    add_ball(white(1, 0.3F), 0, 0);
    add_area_light();
    add(Light{.intensity = 1, .range = 2.5, .radius = 0.05}, at(0.6, 1.2, 0.8));
    add(Light{.type = LightType::spot, .intensity = 4, .inner_angle = 10, .outer_angle = 30}, overhead());
    add(Light{.type = LightType::directional, .intensity = 0.5, .angle = 10}, overhead());
    Material lamp = glowing(12);
    lamp.emission_texture = texture({2, 1}, {255, 200, 100, 255, 60, 120, 255, 255});
    add(make_plane({0.4F, 0.4F}), lamp, at(-0.5, 1.5, 0.2));
    options.sun = Vec3d{1, 1, 1};
    options.clamp = 5;
    expect_same_as_cpu();
}

TEST_F(OnDevice, SlowEveryMaterialAndPassIsAsOnTheProcessor) {
    Material prism = glass();
    prism.dispersion = 2;
    prism.attenuation_color = {0.9F, 0.5F, 0.3F};
    prism.attenuation_distance = 0.5F;
    add_ball(prism, 0.6, 0.6);
    add_ball(glass(1.5F, 0), 0, 0.6);
    for (int pane = 0; pane < 10; ++pane) add(make_plane({1, 1}), glass(1.1F, 0), at(0.4, 2 + 0.01 * pane, 0.4));
    add_ball({.subsurface = 1}, -0.6, 0.6);
    add_ball({.diffuse_transmission = 0.4F, .clearcoat = 1, .sheen_color = {0.3F, 0.3F, 0.3F}, .sheen_roughness = 0.5F},
             0.6, 0);
    add_ball({.metallic = 1, .iridescence = 1, .anisotropy = 0.7F}, 0, 0);
    add_ball({.normal_texture = texture({2, 1}, {200, 128, 230, 255, 60, 128, 230, 255})}, -0.6, 0);
    add_ball({.base_color_texture = texture({2, 1}, {255, 90, 0, 255, 0, 90, 255, 0}), .alpha_mode = AlphaMode::mask},
             0.6, -0.6);
    add_ball({.base_color = {0, 0, 1, 0.5F}, .alpha_mode = AlphaMode::blend}, 0, -0.6);
    options.env = EnvironmentPreset::studio;
    options.background = BackgroundPreset::env;
    options.spp = 64;
    options.lpe = {{"direct", "L(D|S)?E"}, {"indirect", "L(D|S)(D|S)+E"}};
    expect_same_as_cpu();
}

TEST_F(OnDevice, LensShutterBackFacesPointsAndLinesAreAsOnTheProcessor) {
    options.env = Color{{1, 1, 1}};
    add(make_plane({9, 9}), {.double_sided = false},
        Transform::look_at({1.2, 1.35, 1.8}, {}, {0, 1, 0}) * Transform::rotation({1, 0, 0}, -90) *
            Transform::scaling(0.03));
    add({.topology = Topology::points, .indices = {0, 1}, .positions = {{0.5F, 0.5F, 0.5F}, {-0.5F, 0.8F, 0}}},
        unlit({1, 0, 0, 1}));
    add({.topology = Topology::lines, .indices = {0, 1}, .positions = {{-0.8F, 0.2F, 0.8F}, {0.8F, 1, -0.5F}}},
        unlit({0, 1, 0, 1}));
    add_ball(matte(0.2F), 0, 0);
    scene.animations = {{.channels = {{.node = static_cast<int>(scene.nodes.size()) - 1,
                                       .times = {0, 1},
                                       .values = {-0.5F, 0, 0, 0.5F, 0, 0}}}}};
    options.point_size = 3;
    options.time = 0.5;
    options.shutter = 0.6;
    options.aperture = 0.2;
    options.filter = PixelFilter::gaussian;
    expect_same_as_cpu();
}

TEST_F(OnDevice, SlowAdaptiveSamplingStopsWhereItDoesOnTheProcessor) {
    add_area_light();
    options.size = {70, 50};
    options.spp = 64;
    options.adaptive = true;
    options.noise = 0.02;
    std::array<double, 2> paths{};
    for (const Device device : {Device::cpu, Device::cuda}) {
        options.device = device;
        Renderer renderer(scene, options);
        renderer.render(camera);
        paths[static_cast<int>(device)] = static_cast<double>(renderer.stats().counts.at("paths"));
    }
    EXPECT_LT(paths[0], 0.8 * 70 * 50 * 64);
    EXPECT_NEAR(paths[1], paths[0], 0.02 * paths[0]);
}

TEST_F(OnDevice, SmallViewsShareTheirWavesAndKeepTheirBytes) {
    add_area_light();
    options.device = Device::cuda;
    options.size = {10, 10};
    options.spp = 4;
    const std::vector cameras{camera, Camera::look_at({2, 1, 1}, {}), Camera::look_at({0, 3, 1}, {}, Orthographic{3})};
    Renderer renderer(scene, options);
    renderer.expect(cameras);

    for (const Camera& view : cameras) EXPECT_TRUE(renderer.render(view).linear == render(view).linear);
    EXPECT_EQ(renderer.stats().counts.at("waves"), 2U);
}

TEST_F(OnDevice, AnEmptySceneIsTransparent) {
    scene = {};
    EXPECT_EQ(mean_of(render_on(Device::cuda).linear, 3), 0);
}

TEST_F(OnDevice, WhatCannotRunThereIsRefusedByName) {
    scene.materials[0].reflectance.text = "vec3 reflectance(vec3 l, vec3 v, vec3 n) { return vec3(0.1); }";
    EXPECT_THAT([&] { render_on(Device::cuda); }, fails_with<UsageError>("GLSL reflectance"));
    options.mode = Mode::photon;
    EXPECT_THAT([&] { render_on(Device::cuda); }, fails_with<UsageError>("only --mode path, not photon"));
}

TEST_F(OnDevice, RunningOutOfMemoryIsAnErrorThatHarmsNothing) {
    EXPECT_THAT([] { gpu::Arena().allocate<char>(std::size_t{1} << 42); }, fails_with("out of memory: 4194304 MiB"));
    add_area_light();
    expect_same_as_cpu();
}

}  // namespace
}  // namespace tondo::test
