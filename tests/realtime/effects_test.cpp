#include <numeric>

#include "support/stage.hpp"

namespace tondo::test {
namespace {

/// One pixel to a world unit, with a lit square of one pixel in the middle.
struct Effect : testing::Test, Stage {
    Effect() {
        options.size = {129, 129};
        add(make_plane({1, 1}), {.base_color = {0, 0, 0, 1}, .emission = {9, 0, 0}, .specular_strength = 0},
            upright(-3));
    }

    Frame view() const { return render(ahead(Orthographic{129})); }
};

double light_in(const Image<float>& image) { return mean_of(image, 0) * static_cast<double>(image.size.area()); }

TEST_F(Effect, ABoxBlurSpreadsAPixelEvenlyOverItsSquare) {
    options.blur = Blur{PixelFilter::box, 4};
    const Frame frame = view();
    for (int y = 50; y < 80; ++y) {
        for (int x = 50; x < 80; ++x)
            ASSERT_NEAR(*frame.linear.at(x, y), std::abs(x - 64) <= 4 && std::abs(y - 64) <= 4 ? 1 / 9.0 : 0, 1e-5);
    }
}

TEST_F(Effect, AGaussianBlurKeepsTheLightAndHasItsDeviation) {
    for (const int radius : {3, 12, 13, 42}) {
        options.blur = Blur{PixelFilter::gaussian, radius};
        const Frame frame = view();
        double moment = 0;
        for (int y = 0; y < 129; ++y) {
            for (int x = 0; x < 129; ++x) moment += (x - 64.0) * (x - 64.0) * *frame.linear.at(x, y);
        }
        EXPECT_NEAR(light_in(frame.linear), 9, 0.01);
        EXPECT_NEAR(std::sqrt(moment / 9), radius / 3.0, radius * 0.012);
        for (int offset = -radius; offset <= radius; ++offset)
            ASSERT_NEAR(*frame.linear.at(64, 64 + offset), *frame.linear.at(64 + offset, 64),
                        0.005 * *frame.linear.at(64, 64));
    }
}

TEST_F(Effect, ABlurLeavesAnEvenPictureAloneUpToItsEdges) {
    add(make_plane({200, 200}), unlit({0.5F, 0.5F, 0.5F, 1}), upright(-2));
    for (const PixelFilter filter : {PixelFilter::box, PixelFilter::gaussian}) {
        options.blur = Blur{filter, 300};
        EXPECT_THAT(channel_of(view().linear, 0), testing::Each(testing::FloatNear(0.5F, 1e-4F)));
    }
}

TEST_F(Effect, TheBrightPassHoldsWhatIsAboveTheThreshold) {
    options.pass = {Pass::bright};
    options.bloom_threshold = 2;
    EXPECT_NEAR(light_in(view().bright), 7, 1e-3);
    options.bloom_threshold = 10;
    EXPECT_EQ(light_in(view().bright), 0);
}

TEST_F(Effect, BloomAddsItsShareOfTheBrightLightAsAGlow) {
    options.bloom = 0.5;
    const Frame frame = view();
    EXPECT_NEAR(light_in(frame.linear), 9 + 0.5 * 8, 0.2);
    EXPECT_GT(*frame.linear.at(68, 64), *frame.linear.at(80, 64));
    EXPECT_GT(*frame.linear.at(80, 64), 0);
    options.bloom_threshold = 10;
    EXPECT_NEAR(light_in(view().linear), 9, 1e-4);
}

TEST_F(Effect, AnOpenShutterSmearsAMovingThingEvenly) {
    scene.nodes[0].parent = 1;
    scene.nodes.emplace_back();
    scene.animations = {{.channels = {{.node = 1, .times = {0, 2}, .values = {-16, 0, 0, 16, 0, 0}}}}};
    options.time = 1;
    options.shutter = 0.5;
    const Frame frame = view();
    EXPECT_NEAR(light_in(frame.linear), 9, 0.01);
    for (int x = 61; x <= 67; ++x) EXPECT_NEAR(*frame.linear.at(x, 64), 9 / 8.0, 0.3) << x;
    EXPECT_EQ(*frame.linear.at(58, 64), 0);
}

}  // namespace
}  // namespace tondo::test
