#include <numeric>
#include <random>

#include <sys/wait.h>
#include <unistd.h>

#include <numbers>

#include "support/stage.hpp"

namespace tondo::test {
namespace {

struct Picture : testing::Test, Stage {
    /// A scene with every kind of surface, and many triangles to a tile.
    void add_clutter() {
        options = {.size = {300, 200}, .pass = {Pass::color, Pass::normal, Pass::id}, .sun = Vec3d{1, 2, 1}};
        const Texture holes = texture({2, 1}, {255, 90, 0, 255, 0, 90, 255, 0});
        add(make_knot(1, 0.2F), white(1, 0.3F), upright(-4));
        add(make_knot(1, 0.2F), {}, upright(-4));
        add(make_sphere(0.8F), {.base_color = {0, 1, 0, 0.4F}, .alpha_mode = AlphaMode::blend}, upright(-3.8));
        add(make_torus(1, 0.3F), {.base_color_texture = holes, .alpha_mode = AlphaMode::mask}, upright(-4.2));
    }
};

bool are_same(const Frame& a, const Frame& b) {
    return a.color == b.color && a.linear == b.linear && a.normal == b.normal && a.id == b.id;
}

TEST_F(Picture, AWhiteDiscOnTransparencyIsWhiteWhereverItShows) {
    add(make_disc(1), unlit({1, 1, 1, 1}), upright(-4));
    options.aa = 16;
    const Frame frame = render();
    int edge_pixels = 0;
    for (std::size_t first = 0; first < frame.color.values.size(); first += 4) {
        const std::span pixel(&frame.color.values[first], 4);
        if (pixel[3] == 0) continue;
        EXPECT_THAT(pixel.first(3), testing::Each(255));
        edge_pixels += pixel[3] < 255 ? 1 : 0;
    }
    EXPECT_GT(edge_pixels, 50);
}

TEST_F(Picture, AWhiteFurnaceStaysWhite) {
    options.background = BackgroundPreset::env;
    for (const float metallic : {0.F, 0.5F, 1.F}) {
        for (const float roughness : {0.F, 0.3F, 0.7F, 1.F}) {
            scene = {};
            add(make_sphere(1), white(metallic, roughness), upright(-4));
            EXPECT_THAT(render().linear.values, testing::Each(testing::FloatNear(1, 2e-3F)));
        }
    }
}

TEST_F(Picture, ASunOfPiLightsWhiteMatteToOneAndCastsAShadow) {
    options.env = EnvironmentPreset::none;
    options.sun = Vec3d{1, 0, 1};
    options.sun_intensity = std::numbers::pi * std::numbers::sqrt2;
    add(make_plane({9, 9}), white(0, 1), upright(-3));
    add(make_plane({0.5F, 0.5F}), {}, Transform::translation({1, 0, 0}) * upright(-2));
    const Frame frame = render(ahead(Orthographic{3}));
    EXPECT_THAT(middle_of(frame.linear), is_about({0, 0, 0}, 0));
    EXPECT_THAT(std::span(frame.linear.at(0, 5), 4 * 64), testing::Each(testing::FloatNear(1, 0.02F)));
    options.shadows = false;
    EXPECT_THAT(middle_of(render(ahead(Orthographic{3})).linear), is_about({1, 1, 1}, 0.02F));
}

TEST_F(Picture, APointLightFallsOffWithTheSquareOfDistance) {
    options.env = EnvironmentPreset::none;
    add(make_plane({9, 9}), white(0, 1), upright(-3));
    add(Light{.intensity = 4 * std::numbers::pi}, Transform::translation({0, 0, 1}));
    EXPECT_THAT(middle_of(render().linear), is_about({0.25F, 0.25F, 0.25F}, 0.01F));
}

TEST_F(Picture, BlendingFollowsDepthInEachPixel) {
    // Two sheets cross in the middle: red is in front on the left, and blue on the right.
    for (const double first : {1.0, -1.0}) {
        scene = {};
        for (const double side : {first, -first}) {
            add(make_plane({9, 9}), unlit({side > 0 ? 1.F : 0.F, 0, side > 0 ? 0.F : 1.F, 0.5F}, AlphaMode::blend),
                Transform::translation({0, 0, -5}) * Transform::rotation({0, 1, 0}, 30 * side) * upright(0));
        }
        const Frame frame = render(ahead(Orthographic{2}));
        EXPECT_THAT(rgb_at(frame.linear, 30, 9), is_about({0.5F, 0, 0.25F}, 1e-6F));
        EXPECT_THAT(rgb_at(frame.linear, 33, 9), is_about({0.25F, 0, 0.5F}, 1e-6F));
        EXPECT_THAT(channel_of(frame.linear, 3), testing::Each(testing::FloatEq(0.75F)));
    }
}

TEST_F(Picture, ManyBlendedSheetsAreSortedWhateverTheirOrder) {
    constexpr int count = 23;
    double expected = 0;
    for (int index = 0; index < count; ++index) {
        const int place = index * 7 % count;
        add(make_plane({9, 9}), unlit({static_cast<float>(place) / count, 0, 0, 0.25F}, AlphaMode::blend),
            upright(-1 - place));
        expected += 0.25 * std::pow(0.75, place) * place / count;
    }
    EXPECT_THAT(channel_of(render(ahead(Orthographic{2})).linear, 0),
                testing::Each(testing::FloatNear(static_cast<float>(expected), 1e-5F)));
}

TEST_F(Picture, APileShowsTheNearestOfWhatEachPartShowsAlone) {
    options = {.size = {150, 70}, .pass = {Pass::depth}};
    std::mt19937 random(5);
    const auto any = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    std::vector<float> nearest(options.size.area());
    for (int part = 0; part < 150; ++part) {
        Stage alone{.options = options};
        const Transform place = Transform::translation({2 * any(), any(), 3 * any() - 6}) *
                                Transform::rotation({any(), any(), any()}, 180 * any());
        for (Stage* const stage : {&alone, static_cast<Stage*>(this)})
            stage->add(part % 2 == 0 ? make_box({1.5, 1, 0.1}) : make_sphere(0.5F, 12), {}, place);
        std::ranges::transform(alone.render().depth.values, nearest, nearest.begin(), [](float own, float known) {
            return own > 0 && (known == 0 || own < known) ? own : known;
        });
    }
    const std::vector<float> depths = channel_of(render().depth, 0);
    // Each picture rounds the corners for itself, which moves a few edges.
    EXPECT_LT(std::transform_reduce(depths.begin(), depths.end(), nearest.begin(), 0, std::plus(),
                                    [](float a, float b) { return std::abs(a - b) > 0.01F ? 1 : 0; }),
              5);
    EXPECT_GT(mean_of(render().depth, 0), 2);
}

TEST_F(Picture, OfSheetsInOnePlaceTheLastShowsUnlessOneIsMasked) {
    for (const int count : {2, 40}) {
        scene = {};
        Material decal = unlit({0, 1, 0, 1}, AlphaMode::mask);
        decal.base_color_texture = texture({2, 1}, {255, 255, 255, 0, 255, 255, 255, 255}, {.wrap_u = Wrap::clamp});
        add(make_plane({64, 48}), decal, upright(-1));
        for (int sheet = 1; sheet <= count; ++sheet) {
            Primitive sheets = make_plane({64, 48});
            // A triangle in front puts the later sheets first in the order of depth.
            const auto first = static_cast<std::uint32_t>(sheets.positions.size());
            for (const Vec3f& corner : {Vec3f{-3, 0, 20}, Vec3f{0, 0, 23}, Vec3f{3, 0, 20}})
                sheets.positions.push_back(corner + Vec3f{0, static_cast<float>(sheet) / 100, 0});
            sheets.indices.insert(sheets.indices.end(), {first, first + 1, first + 2});
            sheets.normals.clear();
            sheets.tangents.clear();
            sheets.uv_sets.clear();
            add(sheets, unlit({sheet == count ? 1.F : 0.F, 0, 0, 1}), upright(-1));
        }
        const Frame frame = render(ahead(Orthographic{48}));
        EXPECT_THAT(rgb_at(frame.linear, 9, 30), is_about({1, 0, 0}, 1e-3F)) << count;
        EXPECT_THAT(rgb_at(frame.linear, 55, 30), is_about({0, 1, 0}, 1e-3F)) << count;
    }
}

TEST_F(Picture, AMaskCutsAtItsThreshold) {
    Material material = unlit({1, 1, 1, 1}, AlphaMode::mask);
    material.base_color_texture = texture({2, 1}, {255, 255, 255, 0, 255, 255, 255, 255}, {.wrap_u = Wrap::clamp});
    material.alpha_cutoff = 0.75F;
    add(make_plane({64, 48}), material, upright(-1));
    EXPECT_NEAR(mean_of(render(ahead(Orthographic{48})).linear, 3), 0.375, 1e-3);
}

TEST_F(Picture, TexelsAreAveragedInLinearLight) {
    Material material = unlit({1, 1, 1, 1});
    material.base_color_texture = texture({2, 1}, {255, 255, 255, 255, 0, 0, 0, 255});
    material.base_color_texture.scale = {1000, 1000};
    add(make_plane({9, 9}), material, upright(-2));
    EXPECT_THAT(channel_of(render().linear, 0), testing::Each(testing::FloatNear(0.5F, 0.005F)));
}

TEST_F(Picture, GreenInANormalMapPointsUpTheImage) {
    add(make_plane({9, 9}), {.normal_texture = texture({1, 1}, {128, 204, 230, 255})}, upright(-2));
    options.pass = {Pass::normal};
    EXPECT_THAT(middle_of(render().normal), is_about({0, 0.6F, 0.8F}, 0.01F));
}

TEST_F(Picture, ABackgroundColorComesOutExactly) {
    add(make_sphere(0.1F), {}, upright(-4));
    options.tonemap = ToneCurve::aces;
    options.exposure = 3.0;
    configure(options, std::array{Setting{"background", "#1280f3"}});
    EXPECT_THAT(std::span(render().color.at(0, 0), 4), testing::ElementsAre(0x12, 0x80, 0xF3, 255));
}

TEST_F(Picture, IsTheSameOnAnyNumberOfThreadsSlow) {
    add_clutter();
    options.threads = 1;
    const Frame expected = render();
    ASSERT_GT(mean_of(expected.linear, 3), 0.2);
    for (const int threads : {2, 7}) {
        options.threads = threads;
        EXPECT_TRUE(are_same(render(), expected)) << threads << " threads";
    }
}

TEST_F(Picture, IsTheSameAfterAForkSlow) {
    add_clutter();
    Renderer renderer(scene, options);
    const Frame expected = renderer.render(ahead());
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        _exit(are_same(renderer.render(ahead()), expected) && are_same(render(), expected) ? 0 : 1);
    }
    int status = -1;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT_TRUE(are_same(renderer.render(ahead()), expected));
}

TEST_F(Picture, IsTheSameAloneAsInASequenceSlow) {
    add_clutter();
    Renderer renderer(scene, options);
    Frame frame;
    for (const Camera& camera : {Camera::look_at({3, 1, -6}, {0, 0, -4}), ahead()}) renderer.render(camera, frame);
    EXPECT_TRUE(are_same(frame, render()));
}

}  // namespace
}  // namespace tondo::test
