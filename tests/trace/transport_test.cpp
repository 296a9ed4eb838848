// Scenes whose answer is known.

#include "math/angles.hpp"
#include "math/sequence.hpp"
#include "prepare/environment.hpp"
#include "traced_stage.hpp"

namespace tondo::test {
namespace {

using testing::Each;

struct Transport : testing::Test, TracedStage {
    /// At z = -2, facing the camera.
    void add_wall(const Material& material = matte(0.5F)) { add(make_plane({100, 100}), material, upright(-2)); }
    /// The camera starts just above the wall, below whatever lights it.
    double on_wall() const { return mean(Camera{at(0, 0, -1.99), Orthographic{1e-3}}); }
};

TEST_F(Transport, AFurnaceHidesAKnotOfAnyWhiteMaterial) {
    options.background = BackgroundPreset::env;
    Material wax = white(0, 0.4F);
    wax.subsurface = 1;
    wax.subsurface_radius = {0.3F, 0.2F, 0.1F};
    Material frosted = glass();
    frosted.roughness = 0.4F;
    Material prism = glass();
    prism.dispersion = 3;
    for (const Material& material :
         {matte(1), white(0, 0.3F), white(1, 0), white(1, 0.8F), glass(), glass(1.5F, 0), frosted, prism, wax}) {
        scene = {};
        add(make_knot(0.5F, 0.2F, 2, 3, 24), material, upright(-2));
        const Frame frame = render(ahead(Orthographic{1}));
        for (int channel = 0; channel < 3; ++channel) {
            EXPECT_NEAR(mean_of(frame.linear, channel), 1, 0.02)
                << "roughness " << material.roughness << ", transmission " << material.transmission;
        }
    }
}

TEST_F(Transport, EachBounceInAGlowingRoomAddsOneTermOfASeries) {
    darken();
    Material wall = matte(0.5F);
    wall.emission = {1, 1, 1};
    add(make_box({2, 3, 4}), wall);
    for (const int bounces : {0, 1, 2, 64}) {
        options.bounces = bounces;
        EXPECT_NEAR(mean(ahead()), 2 - std::pow(0.5, bounces + 1), 0.01) << bounces;
    }
}

TEST_F(Transport, ASunAndAPointLightGiveWhatTheyDoInTheRasteriser) {
    darken();
    add_wall();
    options.sun = {0, 3, 4};
    options.sun_intensity = 2;
    add(Light{.intensity = 10}, at(0, 0, 0));
    const double expected = 0.5 / std::numbers::pi * (2 * 0.8 + 10.0 / 4);
    EXPECT_NEAR(on_wall(), expected, 1e-3);
    options.sun_angle = 20;
    EXPECT_NEAR(on_wall(), expected, 3e-3);
    options.mode = Mode::raster;
    EXPECT_NEAR(on_wall(), expected, 1e-3);
}

TEST_F(Transport, AGlowingDiscLightsItsAxisByItsFormFactor) {
    darken();
    add_wall();
    add(make_disc(1), glowing(4), upright(-1));
    EXPECT_NEAR(on_wall(), 0.5 * 4 * 0.5, 0.01);
    scene.materials.back().double_sided = false;
    EXPECT_EQ(on_wall(), 0);
}

TEST_F(Transport, AnEmissionTextureLightsByItsMean) {
    darken();
    add_wall();
    Material half = glowing(4);
    half.emission_texture = texture({2, 1}, {255, 255, 255, 255, 0, 0, 0, 255}, {.magnify = Filter::nearest});
    add(make_disc(1), half, upright(-1));
    EXPECT_NEAR(on_wall(), 0.5, 0.01);
}

TEST_F(Transport, AnAreaLightShinesForwardsAndIsNotSeen) {
    darken();
    add_wall();
    add(Light{.type = LightType::area, .intensity = 4, .size = {2, 2}}, at(0, 0, -1));
    const double form_factor = 4 / std::numbers::pi * std::atan(1 / std::sqrt(2)) / std::sqrt(2);
    EXPECT_NEAR(mean(), 0.5 * form_factor, 0.003);
    EXPECT_EQ(mean(Camera::look_at({0, 0, -1.5}, {0, 0, 0}), 3), 0);
}

TEST_F(Transport, ASampledAndAPrefilteredEnvironmentGiveItsIrradiance) {
    options.env = EnvironmentPreset::studio;
    add_wall();
    const Environment studio(options, false);
    double expected = 0;
    constexpr int count = 1 << 16;
    for (int index = 0; index < count; ++index)
        expected +=
            0.5 / count * background_radiance(studio.data(), by_cosine(Sequence<float>::at(0, index).pair(0))).x;
    EXPECT_NEAR(on_wall(), expected, 0.005 * expected);
    options.mode = Mode::raster;
    EXPECT_NEAR(on_wall(), expected, 0.02 * expected);
}

TEST_F(Transport, AGlassSlabPassesWhatFresnelAndBeerSay) {
    darken();
    add_wall(glowing(1));
    Material slab = glass();
    slab.attenuation_color = {1, 0.25F, 1};
    slab.attenuation_distance = 1;
    add(make_box({10, 10, 0.5F}), slab, at(0, 0, -1));
    const auto through = [](double left) { return square(0.96) * left / (1 - square(0.04 * left)); };
    EXPECT_NEAR(mean(narrow(), 0), through(1), 0.005);
    EXPECT_NEAR(mean(narrow(), 1), through(0.5), 0.005);
}

TEST_F(Transport, ASlantedSlabShiftsARayAsSnellSays) {
    darken();
    add(make_box({10, 10, 0.5F}), glass(), at(0, 0, -4) * Transform::rotation({0, 1, 0}, 45));
    const double inside = std::asin(std::sqrt(0.5) / 1.5);
    const double shift = 0.5 * std::sin(to_radians(45) - inside) / std::cos(inside);
    add(make_disc(0.002F), glowing(1), at(-shift, 0, 0) * upright(-9));
    EXPECT_NEAR(mean(), square(1 - 0.0502), 0.01);
}

TEST_F(Transport, NestedMediaMeetWithTheRatioOfTheirIndices) {
    darken();
    add(make_plane({100, 100}), glowing(1), upright(-5));
    add(make_box({10, 10, 1}), glass(3), at(0, 0, -2));
    add(make_box({9, 9, 1}), glass(1.5F), at(0, 0, -2.5));  // It overlaps the first.
    // For a pile of clear interfaces, (1 - T) / T is the sum of R / (1 - R).
    double sum = 0;
    for (const double reflectance : {0.25, 1.0 / 9, 0.04}) sum += reflectance / (1 - reflectance);
    options.spp = 256;
    EXPECT_NEAR(mean(), 1 / (1 + sum), 0.01);
}

TEST_F(Transport, DispersionBendsBlueMoreThanRed) {
    darken();
    Material slab = glass();
    slab.dispersion = 5;
    add(make_box({10, 10, 0.5F}), slab, at(0, 0, -4) * Transform::rotation({0, 1, 0}, 45));
    add(make_plane({0.2F, 1}), glowing(1), at(-0.275, 0, 0) * upright(-9));
    EXPECT_GT(mean(narrow(), 2), 0.5);
    EXPECT_LT(mean(narrow(), 0), 0.01);
}

TEST_F(Transport, AThickSlabThatScattersHasItsBaseColour) {
    Material wax = matte(0);
    wax.base_color = {0.8F, 0.5F, 0.2F, 1};
    wax.subsurface = 1;
    wax.subsurface_radius = {0.03F, 0.02F, 0.01F};
    add(make_box({10, 10, 10}), wax, at(0, 0, -7));
    for (int channel = 0; channel < 3; ++channel)
        EXPECT_NEAR(mean(narrow(), channel), wax.base_color.xyz()[channel], 0.02);
}

TEST_F(Transport, AlphaAndThinGlassLetTheSunThrough) {
    darken();
    add_wall();
    options.sun = {0, 0, 1};
    Material sheet = matte(0);
    sheet.base_color.w = 0.25F;
    sheet.alpha_mode = AlphaMode::blend;
    add(make_plane({1, 1}), sheet, upright(-1));
    EXPECT_NEAR(on_wall(), 0.5 * 0.75, 0.002);
    scene.materials.back().alpha_mode = AlphaMode::mask;
    EXPECT_NEAR(on_wall(), 0.5, 1e-4);
    scene.materials.back() = glass(1, 0);
    scene.materials.back().base_color.x = 0.3F;
    options.bounces = 0;
    EXPECT_NEAR(on_wall(), 0.5 * 0.3, 0.002);
}

TEST_F(Transport, NoLightLeaksInAndNoSurfaceShadowsItselfAtAnyScale) {
    options.sun = {1, 2, 3};
    for (const auto [scale, offset] : {Vec2d{1, 0}, Vec2d{1e-6, 0}, Vec2d{1e6, 0}, Vec2d{1, 1e7}}) {
        const Transform place = at(offset, offset, 0) * Transform::scaling(scale);
        scene = {};
        add(make_sphere(1, 200), matte(0.9F), place * Transform::rotation({1, 2, 3}, 20));
        EXPECT_EQ(mean(Camera{place}), 0) << scale;

        // A slanted wall sees the whole sky, however much larger than the view it is.
        scene = {};
        add(make_plane({1e4F, 1e4F}), matte(0.5F), place * at(0, 0, -2) * Transform::rotation({1, 0.3, 0.1}, 60));
        TracedStage sky_alone = *this;
        sky_alone.options.sun.reset();
        EXPECT_THAT(channel_of(sky_alone.render(Camera{place}).linear, 0), Each(testing::FloatNear(0.5F, 1e-3F)))
            << scale;
    }
}

/// The relative variance of the pixels of a wide floor under a grid of lamps.
double noise_under_lights(int columns, int rows) {
    TracedStage stage;
    stage.darken();
    stage.options.size = {48, 48};
    stage.options.spp = 4;
    stage.add(make_plane({400, 400}), matte(0.5F), upright(-3));
    for (int light = 0; light < columns * rows; ++light) {
        stage.add(Light{}, at(400 * ((light % columns + 0.5) / columns - 0.5),
                              400 * ((std::div(light, columns).quot + 0.5) / rows - 0.5), 0));
    }
    const auto render = [&](int seed) {
        stage.options.seed = seed;
        return channel_of(stage.render(ahead(Orthographic{400})).linear, 0);
    };
    const std::vector<float> a = render(1);
    const std::vector<float> b = render(2);
    double sum = 0;
    for (std::size_t pixel = 0; pixel < a.size(); ++pixel) sum += square((a[pixel] - b[pixel]) / (a[pixel] + b[pixel]));
    return sum;
}

// Each sample takes one shadow ray however many lights there are; `bench/run paths` measures the time.
TEST(LightTree, AThousandLightsNeedUnderThreeTimesTheSamplesOfTen) {
    EXPECT_LT(noise_under_lights(40, 25), 3 * noise_under_lights(5, 2));
}

}  // namespace
}  // namespace tondo::test
