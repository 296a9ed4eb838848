// Displacement, and the normal maps that are baked from it.

#include "support/stage.hpp"
#include "tondo/bake.hpp"

namespace tondo::test {
namespace {

struct Relief : testing::Test, Stage {
    Relief() {
        options.size = {96, 96};
        options.pass = {Pass::color, Pass::depth, Pass::normal};
        options.tessellation = 20000;
        options.spp = 4;
        options.denoise = false;
    }

    template <class Height>
    Texture heights(const Height& height) {
        std::vector<std::uint8_t> rgba;
        for (int y = 0; y < 64; ++y) {
            for (int x = 0; x < 64; ++x) rgba.insert(rgba.end(), 4, static_cast<std::uint8_t>(255 * height(x, y)));
        }
        return texture({64, 64}, rgba);
    }

    Frame view() const { return render(ahead(Orthographic{3})); }
};

TEST_F(Relief, DisplacementMovesTheSilhouetteInBothModes) {
    add(make_sphere(1),
        {.displacement_texture = heights([](int, int) { return 1; }),
         .displacement_scale = 0.5F,
         .displacement_level = 0.4F},
        upright(-4));
    for (const Mode mode : {Mode::raster, Mode::path}) {
        options.mode = mode;
        const Frame frame = view();
        EXPECT_NEAR(mean_of(frame.linear, 3) * 9, 3.1416 * 1.3 * 1.3, 0.05);
        EXPECT_NEAR(*frame.depth.at(48, 48), 2.7, 0.01);
    }
}

TEST_F(Relief, ADisplacedBoxHasNoCrackAtItsEdgesOrSeams) {
    // From inside, a crack would show the background.
    add(make_box({2, 2, 2}), {.displacement_texture = heights([](int x, int y) { return (x * 7 + y * 3) % 16 / 16.0; }),
                              .displacement_scale = 0.3F});
    options.aa = 16;
    for (const double turn : {0, 90, 180, 270}) {
        const Frame frame = render({Transform::rotation({0, 1, 0}, turn), Perspective{130}});
        EXPECT_THAT(channel_of(frame.linear, 3), testing::Each(testing::FloatNear(1, 1e-4F)));
    }
}

TEST_F(Relief, ABakedMapOfEitherKindGivesACoarseMeshTheFineOnesNormals) {
    const Transform place = upright(-4) * Transform::rotation({0, 1, 0}, 30);
    const auto waves = [](int x, int y) { return 0.5 + 0.25 * std::sin(x * 0.3927) + 0.25 * std::sin(y * 0.3927); };
    add(make_plane({6, 6}), {.displacement_texture = heights(waves), .displacement_scale = 0.3F}, place);
    const Scene fine = scene;
    const Frame wanted = view();

    for (const NormalSpace space : {NormalSpace::tangent, NormalSpace::object}) {
        scene = {};
        add(make_plane({6, 6}), {.normal_space = space}, place);
        EXPECT_FALSE(
            testing::Matches(testing::Pointwise(testing::FloatNear(0.1F), wanted.normal.values))(view().normal.values));

        const BakedMap map = bake_normals(scene, fine, {.size = {256, 256}, .space = space});
        EXPECT_NEAR(map.covered, 1, 1e-3);
        EXPECT_LT(map.missed, 0.01);
        std::vector<std::uint8_t> rgba;
        for (const float value : map.normals.values) {
            rgba.push_back(static_cast<std::uint8_t>(std::lround(127.5F + 127.5F * value)));
            if (rgba.size() % 4 == 3) rgba.push_back(255);
        }
        scene.materials[0].normal_texture = texture({256, 256}, rgba);
        EXPECT_THAT(view().normal.values, testing::Pointwise(testing::FloatNear(0.04F), wanted.normal.values));
    }
}

}  // namespace
}  // namespace tondo::test
