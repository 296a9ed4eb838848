#include "support/scratch.hpp"
#include "tondo/load.hpp"
#include "trace/room.hpp"

namespace tondo::test {
namespace {

struct RadiosityRoom : testing::Test, Room {
    RadiosityRoom() {
        options.mode = Mode::radiosity;
        options.patches = 300;
        options.spp = 16;
    }
};

TEST_F(RadiosityRoom, SlowAgreesWithPathTracingOnTheCornellBox) {
    scene = load(std::filesystem::path(TONDO_SOURCE_DIR) / "examples/cornell.toml");
    camera = Camera::look_at({0, 1, 3.9}, {0, 1, 0}, Perspective{28});
    options = {.size = {64, 64},
               .env = EnvironmentPreset::none,
               .aa = 16,
               .exposure = 0.0,
               .adaptive = false,
               .denoise = false,
               .filter = PixelFilter::box};
    const Frame expected = render_in(Mode::path, 4096);
    EXPECT_LT(worst_region(render_in(Mode::radiosity, std::nullopt).linear, expected.linear), 0.03);
}

TEST_F(RadiosityRoom, SlowAgreesUnderTheSkyAndASunWithTexturesAndMirroredNodes) {
    Material striped = matte(1);
    striped.base_color_texture = texture({2, 1}, {230, 200, 40, 255, 40, 90, 230, 255});
    striped.double_sided = false;
    add(make_sphere(0.4F, 32), striped, at(0.2, 0.3, 0.2) * Transform{.x = {-1, 0, 0}});
    options.size = {64, 64};
    options.env = EnvironmentPreset::studio;
    options.sun = Vec3d{1, 2, 0.5};
    options.patches = 40000;
    options.aa = 16;
    const Frame expected = render_in(Mode::path, 256);
    EXPECT_LT(worst_region(render_in(Mode::radiosity, 128).linear, expected.linear), 0.03);
}

TEST_F(RadiosityRoom, AClosedGlowingRoomSumsItsBouncesAndHasNoCrack) {
    scene = {};
    Material wall = matte(0.5F);
    wall.emission = {1, 1, 1};
    add(make_box({2, 2, 2}), wall);
    camera = ahead(Perspective{120});
    options.size = {96, 96};
    for (const auto& [bounces, expected] : {std::pair{0, 1.5}, {1, 1.75}, {30, 2.0}}) {
        options.bounces = bounces;
        const Frame frame = render(camera);
        EXPECT_NEAR(mean_of(frame.linear, 0), expected, 0.03) << bounces;
        EXPECT_EQ(mean_of(frame.linear, 3), 1);
    }
}

TEST_F(RadiosityRoom, IsSolvedOnceForAllViewsOnAnyNumberOfThreads) {
    add_area_light();
    options.threads = 1;
    Renderer renderer(scene, options);
    renderer.render(Camera::look_at({3, 0.5, 0}, {}));
    const std::uint64_t rays = renderer.stats().counts.at("rays");
    const Frame later = renderer.render(camera);
    EXPECT_EQ(renderer.stats().counts.at("rays"), rays);
    options.threads = 3;
    EXPECT_GT(mean_of(later.linear, 0), 0.05);
    EXPECT_TRUE(later.linear == render(camera).linear);
}

TEST_F(RadiosityRoom, EvenLightIsDrawnWithTheScenesOwnTriangles) {
    scene = {};
    add(make_plane({2, 2}), matte(0.5F));
    options.sun = Vec3d{0, 1, 0};
    Frame frame;
    Renderer(scene, options).render(camera, frame, {.mesh = true});
    EXPECT_EQ(frame.mesh.indices.size(), 6);
}

TEST_F(RadiosityRoom, IsSolvedAgainOnlyForOptionsThatItDependsOn) {
    add_area_light();
    Renderer renderer(scene, options);
    const auto solves_with = [&](const Options& changed) {
        const std::uint64_t before = renderer.stats().counts.at("rays");
        renderer.set_options(scene, changed);
        renderer.render(camera);
        return renderer.stats().counts.at("rays") > before;
    };
    renderer.render(camera);
    options.photons = 77;
    EXPECT_FALSE(solves_with(options));
    options.bounces = 1;
    EXPECT_TRUE(solves_with(options));
}

TEST_F(RadiosityRoom, ASolutionThatWasCutShortIsNotKept) {
    add_area_light();
    Renderer renderer(scene, options);
    renderer.set_monitor([](double /*done*/) { return false; });
    renderer.render(camera);
    renderer.set_monitor({});
    EXPECT_TRUE(renderer.render(camera).color == Renderer(scene, options).render(camera).color);
}

TEST_F(RadiosityRoom, SlowPatchesGatherAtAShadowsEdge) {
    scene = {};
    add(make_plane({2, 2}), matte(0.5F));
    add(make_plane({1, 2}), matte(0), at(0.63, 0.5, 0));
    options.sun = Vec3d{0, 1, 0};
    options.patches = 20000;
    Frame frame;
    Renderer(scene, options).render(camera, frame, {.mesh = true});
    const auto near = [&](float x) {
        return std::ranges::count_if(frame.mesh.positions,
                                     [&](const Vec3f& at) { return at.y < 0.1F && std::abs(at.x - x) < 0.05F; });
    };
    EXPECT_GT(near(0.13F), 4 * near(-0.5F));
}

TEST_F(RadiosityRoom, TheSavedMeshLooksLikeThePicture) {
    add_area_light();
    options.patches = 1000;
    options.exposure = -1.0;
    const Scratch scratch;
    Frame frame;
    Renderer(scene, options).render(camera, frame, {.mesh = true});
    frame.save(scratch / "room.ply", Pass::color, options);
    const Frame again = Renderer(load(scratch / "room.ply"),
                                 {.size = options.size, .env = EnvironmentPreset::none, .shading = Shading::unlit})
                            .render(camera);
    EXPECT_LT(worst_region(again.linear, frame.linear), 0.02);
}

}  // namespace
}  // namespace tondo::test
