#include "support/stage.hpp"

namespace tondo {
namespace {

class Updates : public testing::TestWithParam<Mode> {
protected:
    Updates() {
        stage.options.mode = GetParam();
        stage.options.size = {32, 40};
        stage.options.spp = 2;
        stage.options.denoise = false;
        const Material painted{.base_color_texture = stage.texture({2, 1}, {255, 0, 0, 255, 0, 255, 0, 255})};
        stage.add(make_plane({2, 2}), painted, test::upright(-4));
    }

    /// The picture has changed, and is what a new renderer gives.
    void expect_followed(Renderer& renderer) {
        Image<float> picture = renderer.render(test::ahead()).linear;
        EXPECT_TRUE(picture == stage.render().linear);
        EXPECT_FALSE(picture == last);
        last = std::move(picture);
    }

    test::Stage stage;
    Image<float> last;
};

TEST_P(Updates, FollowNodesMeshesMaterialsImagesAndOptions) {
    Scene& scene = stage.scene;
    Renderer renderer(scene, stage.options);
    expect_followed(renderer);
    const auto follow = [&](const SceneChanges& changes) {
        renderer.update(scene, changes);
        expect_followed(renderer);
    };
    scene.nodes[0].matrix = test::upright(-5);
    follow({});
    scene.meshes[0].primitives[0] = make_sphere(1, 8);
    scene.meshes[0].primitives[0].material = 0;
    follow({.meshes = {0}});
    scene.materials[0].base_color = {0.5F, 0.2F, 1, 1};
    follow({.materials = true});
    scene.images[0].pixels.values[2] = 255;
    follow({.images = {0}});
    stage.add(make_box({1, 1, 1}), test::white(1, 0.3F), Transform::translation({0.5, 0, -3}));
    follow({.meshes = {1}, .materials = true});
    stage.options.shading = Shading::clay;
    renderer.set_options(scene, stage.options);
    expect_followed(renderer);
}

INSTANTIATE_TEST_SUITE_P(Modes, Updates, testing::Values(Mode::raster, Mode::path));

TEST(Shares, MakeTheSamePictureAsOneRenderer) {
    test::Stage stage;
    stage.options.mode = Mode::path;
    stage.options.size = {12, 70};
    stage.options.spp = 20;
    stage.options.denoise = false;
    stage.add(make_sphere(1, 8), {}, Transform::translation({0, 0, -3}));
    std::vector<SampledShare> shares(3);
    for (int index = 0; index < 3; ++index)
        shares[index] = Renderer(stage.scene, stage.options).sample_share(test::ahead(), index, 3);

    Renderer renderer(stage.scene, stage.options);
    renderer.take_shares(test::ahead(), shares);
    EXPECT_TRUE(renderer.render(test::ahead()).linear == stage.render().linear);
    EXPECT_FALSE(renderer.stats().counts.contains("paths"));
    shares.pop_back();
    EXPECT_ANY_THROW(renderer.take_shares(test::ahead(), shares));
}

}  // namespace
}  // namespace tondo
