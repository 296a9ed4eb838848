#include "trace/room.hpp"

namespace tondo::test {
namespace {

struct Whitted : testing::Test, Room {};

TEST_F(Whitted, SlowEqualsThePathsThatMeetOneDiffuseSurfaceAtMost) {
    Material tinted = glass();
    tinted.attenuation_color = {0.9F, 0.6F, 0.3F};
    tinted.attenuation_distance = 0.5F;
    add(exact_sphere(0.35F), tinted, at(0.3, 0.45, 0.3));
    add(make_box({0.5F, 0.9F, 0.5F}), white(1, 0), at(-0.5, 0.45, -0.3));
    add(make_plane({0.8F, 0.8F}), glass(1.5F, 0), at(0.5, 1.2, -0.4));
    add(Light{.intensity = 3}, at(0.3, 1.9, 0.2));
    add(Light{.intensity = 1}, at(0.9, 0.6, 0.9));
    options.lpe = {{"whitted", "LDS*E"}};
    const Frame expected = render_in(Mode::path, 1024);
    const Frame found = render_in(Mode::whitted, 1024);
    EXPECT_LT(worst_region(found.light_paths.at("whitted"), expected.light_paths.at("whitted")), 0.01);
    EXPECT_GT(worst_region(found.linear, expected.linear), 0.1);
}

TEST_F(Whitted, HasNoNoiseAndKeepsAWhiteFurnaceWhite) {
    for (const Material& material : {matte(1), white(1, 0), glass()}) {
        scene = {};
        add(make_box({9, 9, 0.5F}), material, at(0, 0, -3));
        options.env = Color{{1, 1, 1}};
        options.size = {8, 8};
        camera = ahead(Orthographic{1});
        const std::vector<float> reds = channel_of(render_in(Mode::whitted, std::nullopt).linear, 0);
        EXPECT_THAT(reds, testing::Each(testing::FloatNear(reds[0], 1e-4F)));
        EXPECT_NEAR(reds[0], 1, 0.03F);
    }
}

TEST_F(Whitted, AnAreaLightCastsASharpShadowAndNothingFillsIt) {
    add_area_light();
    options.lpe = {{"direct", "LDE"}};
    const double direct = mean_of(render_in(Mode::path, 16).light_paths.at("direct"), 0);
    EXPECT_NEAR(mean_of(render_in(Mode::whitted, 1).linear, 0), direct, 0.07 * direct);

    add(make_plane({0.5F, 0.5F}), matte(0.5F), at(0.15, 0.95, 0.1));
    camera = Camera::look_at({0, 0.5, 0}, {}, Orthographic{1.6}, {0, 0, 1});
    const std::vector<float> reds = channel_of(render_in(Mode::whitted, 1).linear, 0);
    EXPECT_NEAR(static_cast<double>(std::ranges::count(reds, 0.F)), 20 * 20, 42);
    EXPECT_EQ(std::ranges::count_if(reds, [](float red) { return red > 0 && red < 0.1F; }), 0);
}

TEST_F(Whitted, BlendsExactly) {
    scene = {};
    add(make_plane({9, 9}), unlit({1, 0, 0, 0.25F}, AlphaMode::blend), upright(-2));
    add(make_plane({9, 9}), unlit({0, 1, 0, 0.5F}, AlphaMode::blend), upright(-3));
    camera = ahead();
    const Image<float> picture = render_in(Mode::whitted, 1).linear;
    EXPECT_THAT(middle_of(picture), is_about({0.25F, 0.375F, 0}, 1e-5F));
    EXPECT_NEAR(mean_of(picture, 3), 0.625, 1e-3);
}

}  // namespace
}  // namespace tondo::test
