#include <numbers>

#include "image/encode.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"

namespace tondo::test {
namespace {

const Material chalk{.base_color = {1, 1, 1, 1}, .roughness = 1, .specular_strength = 0};

/// A wall three units away, of which four by four units are seen.
struct LitWall : testing::Test, Stage {
    LitWall() {
        options.size = {64, 64};
        options.env = EnvironmentPreset::none;
        add(make_plane({6, 6}), chalk, upright(-3));
    }

    Frame view() const { return render(ahead(Orthographic{4})); }
    /// The share of each pixel's light that is left with shadows on.
    Image<float> lit_shares() {
        options.shadows = false;
        const Frame bare = view();
        options.shadows = true;
        Image<float> shares = view().linear;
        std::ranges::transform(shares.values, bare.linear.values, shares.values.begin(),
                               [](float lit, float whole) { return whole > 1e-3F ? lit / whole : 1; });
        return shares;
    }
};

TEST_F(LitWall, EachKindOfLightCastsASoftEdgedShadowAndNoAcneSlow) {
    const Scene bare = scene;
    options.size = {512, 512};
    for (const LightType type : {LightType::directional, LightType::point, LightType::spot}) {
        scene = bare;
        add(Light{.type = type, .intensity = 5, .inner_angle = 50, .outer_angle = 60},
            Transform::translation({2, 0, -1}) * Transform::rotation({0, 1, 0}, 45));
        EXPECT_THAT(lit_shares().values, testing::Each(testing::FloatNear(1, 0.01F)));

        add(make_disc(0.3F), chalk, Transform::translation({1, 0, 0}) * upright(-2));
        const std::vector<float> shares = channel_of(lit_shares(), 0);
        EXPECT_EQ(shares[256 * 512 + 256], 0);
        EXPECT_NEAR(shares[256 * 512 + 100], 1, 0.01F);
        const double radius = type == LightType::directional ? 0.3 : 0.6;
        const auto dark = std::ranges::count_if(shares, [](float share) { return share < 0.5F; });
        EXPECT_NEAR(static_cast<double>(dark) / (128 * 128), std::numbers::pi * radius * radius, 0.2 * radius * radius);
        EXPECT_GT(std::ranges::count_if(shares, [](float share) { return share > 0.1F && share < 0.9F; }), 100);
    }
}

TEST_F(LitWall, LightListsLoseNoLight) {
    options.shadows = false;
    const Scene bare = scene;
    Scene all = scene;
    std::vector<float> sum(std::size_t{64} * 64);
    for (int index = 0; index < 40; ++index) {
        const Light light{.intensity = 0.02, .range = 0.4 + 0.2 * (index % 5)};
        const Transform place = Transform::translation({index % 8 * 0.6 - 2.1, index % 7 * 0.7 - 2.1, -2.8});
        scene = bare;
        add(light, place);
        std::ranges::transform(sum, channel_of(view().linear, 0), sum.begin(), std::plus());
        scene = all;
        add(light, place);
        all = scene;
    }
    EXPECT_GT(std::ranges::max(sum), 0.05F);
    EXPECT_THAT(channel_of(view().linear, 0), testing::Pointwise(testing::FloatNear(1e-5F), sum));
}

TEST_F(LitWall, AmbientOcclusionDimsAHollowAndLeavesAFlatAlone) {
    options.size = {128, 128};
    options.env = Color{{1, 1, 1}};
    const Frame flat = view();
    EXPECT_THAT(flat.linear.values, testing::Each(testing::FloatNear(1, 0.01F)));

    scene.materials[0].base_color = {0.5F, 0.5F, 0.5F, 1};
    add(make_sphere(0.6F), scene.materials[0], upright(-3));
    const Frame frame = view();
    EXPECT_LT(*frame.linear.at(64 + 21, 64), 0.47F);
    EXPECT_NEAR(*frame.linear.at(2, 2), 0.5F, 0.01F);
    EXPECT_NEAR(*frame.linear.at(64, 64), 0.5F, 0.01F);
    options.ao = false;
    EXPECT_NEAR(*view().linear.at(64 + 21, 64), 0.5F, 0.01F);
}

TEST_F(LitWall, TheSunOfAnEnvironmentCastsAShadowAndCountsOnce) {
    // It stands between +X and +Z.
    Image<float> sky({512, 256}, 3);
    std::ranges::fill(sky.values, 0.2F);
    for (const int y : {127, 128}) std::fill_n(sky.at(319, y), 6, 4000.F);
    const Scratch scratch;
    write_file(scratch / "sky.exr", encode_exr(sky, std::array{"R", "G", "B"}));
    options.env = scratch / "sky.exr";
    options.ao = false;
    add(make_disc(0.3F), chalk, Transform::translation({1, 0, 0}) * upright(-2));

    const Frame frame = view();
    const double sun = 4000 * std::pow(2 * std::numbers::pi / 256, 2) / std::numbers::sqrt2 / std::numbers::pi;
    EXPECT_NEAR(*frame.linear.at(8, 8), 0.2 + sun, 0.02);
    EXPECT_NEAR(middle_of(frame.linear).x, 0.2, 0.02);
}

}  // namespace
}  // namespace tondo::test
