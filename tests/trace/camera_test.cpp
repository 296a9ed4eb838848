// What the path tracer's camera sees.

#include <sys/wait.h>
#include <unistd.h>

#include "math/lanes.hpp"
#include "traced_stage.hpp"

namespace tondo::test {
namespace {

struct TracedCamera : testing::Test, TracedStage {
    TracedCamera() { options.size = {48, 32}; }

    void add_things() {
        Material single_sided = unlit({0, 1, 0, 1});
        single_sided.double_sided = false;
        add(make_knot(0.6F, 0.2F, 2, 3, 24), unlit({1, 0, 0, 1}), upright(-3));
        add(make_box({6, 6, 9}), single_sided, at(0, 0, -2));
        add(make_sphere(0.4F, 24), single_sided, at(0.9, 0.3, -3) * Transform{.x = {-1, 0, 0}});
    }

    /// How many pixels of the middle row are neither empty nor full.
    int blurred_pixels(const Frame& frame) const {
        int count = 0;
        for (int x = 0; x < options.size.width; ++x)
            count += std::abs(frame.linear.at(x, 16)[3] - 0.5F) < 0.49F ? 1 : 0;
        return count;
    }

    void slide(int node, float distance) {
        scene.animations.push_back(
            {.channels = {{.node = node, .times = {0, 2}, .values = {-distance, 0, 0, distance, 0, 0}}}});
        options.time = 1;
        options.shutter = 1;
    }
};

TEST_F(TracedCamera, SeesWhatTheRasteriserDoes) {
    add_things();
    options.pass = {Pass::color, Pass::depth, Pass::normal, Pass::id};
    for (const Camera& camera :
         {ahead(), ahead(Orthographic{2}), ahead(Intrinsics{40, 50, 20, 10}), Camera{at(0, 0, 1e6), Orthographic{3}}}) {
        options.mode = Mode::path;
        const Frame traced = render(camera);
        options.mode = Mode::raster;
        options.aa = 16;
        const Frame drawn = render(camera);
        EXPECT_THAT(traced.linear.values, testing::Pointwise(testing::FloatNear(0.2F), drawn.linear.values));
        EXPECT_NEAR(mean_of(traced.linear, 0), mean_of(drawn.linear, 0), 0.002);
        EXPECT_TRUE(traced.depth == drawn.depth && traced.normal == drawn.normal && traced.id == drawn.id);
    }
}

TEST_F(TracedCamera, SeesPointsAndLinesAtTheirSizeInPixels) {
    options.point_size = 4;
    options.line_width = 2;
    add({.topology = Topology::points, .indices = {0}, .positions = {{0, 0.5F, -3}}}, unlit({1, 0, 0, 1}));
    add({.topology = Topology::lines, .indices = {0, 1}, .positions = {{-9, 0, -2}, {9, 0, -2}}}, unlit({0, 1, 0, 1}));
    const Frame frame = render();
    EXPECT_NEAR(mean_of(frame.linear, 0) * 48 * 32, 16, 1);
    EXPECT_NEAR(mean_of(frame.linear, 1) * 48 * 32, 96, 3);
}

TEST_F(TracedCamera, SlowInstancesLookLikeCopies) {
    Material single_sided = matte(0.5F);
    single_sided.double_sided = false;
    options.sun = Vec3d{1, 0, 0.2};  // One shades the other.
    Node& node = add(make_sphere(0.4F, 200), single_sided);
    node.instances = {at(-0.5, 0, -3), at(0.5, 0, -3) * Transform{.x = {-1, 0, 0}}};
    const Frame copied = render();
    // So many more, behind the camera and too small to matter, that copies would take too much memory.
    node.instances.resize(80, at(0, 0, 5) * Transform::scaling(1e-3));
    EXPECT_THAT(render().linear.values, testing::Pointwise(testing::FloatNear(0.02F), copied.linear.values));
}

TEST_F(TracedCamera, SlowRaysPassThroughClearInstances) {
    const Primitive ball = make_sphere(0.4F, 200);
    add(ball, unlit({1, 0, 0, 1}), at(0, 0, -5));
    Material veil = unlit({0, 1, 0, 0});
    veil.alpha_mode = AlphaMode::blend;
    add(ball, veil).instances = std::vector(80, at(0, 0, -3));
    const Frame frame = render(narrow());
    EXPECT_NEAR(mean_of(frame.linear, 0), 1, 1e-3);
    EXPECT_EQ(mean_of(frame.linear, 1), 0);
}

TEST_F(TracedCamera, ALensBlursByTheCircleOfConfusion) {
    add(make_plane({20, 20}), unlit({1, 1, 1, 1}), at(10, 0, 0) * upright(-2));
    const Camera camera = ahead(Intrinsics{100, 100, 23.5, 15.5});
    options.aperture = 0.4;
    options.spp = 256;
    options.focus = 2;
    EXPECT_EQ(blurred_pixels(render(camera)), 0);
    options.focus = 4;
    EXPECT_EQ(blurred_pixels(render(camera)), 100 * 0.4 * (1.0 / 2 - 1.0 / 4));
    options.focus.reset();
    EXPECT_EQ(blurred_pixels(render(ahead(Intrinsics{100, 100, 13.5, 15.5}))), 0);
}

TEST_F(TracedCamera, TheShutterSmearsANodeASkinAndACamera) {
    const Camera camera = ahead(Orthographic{32});
    Primitive half = make_plane({100, 100});
    half.influences.assign(half.positions.size(), {0, 1});
    const Transform place = at(50, 0, 0) * upright(-2);
    add(half, matte(0.5F), place);
    scene.nodes[0].parent = 1;
    scene.nodes.emplace_back();
    slide(1, 12);
    const Frame of_node = render(camera);
    EXPECT_EQ(blurred_pixels(of_node), 12);
    EXPECT_NEAR(of_node.linear.at(26, 16)[3], 8.5 / 12, 0.06);
    EXPECT_NEAR(mean_of(of_node.linear, 0), 0.25, 0.002);

    scene.nodes[0] = {.mesh = 0, .skin = 0};
    scene.skins.push_back({{1}, {place}});
    EXPECT_THAT(render(camera).linear.values, testing::Pointwise(testing::FloatNear(0.02F), of_node.linear.values));

    scene.nodes = {{.matrix = place, .mesh = 0}, {.camera = 0}};
    scene.skins.clear();
    scene.cameras.push_back({"moving", Orthographic{32}});
    options.camera = "moving";
    Renderer renderer(scene, options);
    EXPECT_EQ(blurred_pixels(renderer.render(renderer.cameras().at(0))), 12);
}

TEST_F(TracedCamera, BytesDependOnTheSeedAloneNotOnThreadsOrAFork) {
    add(make_knot(0.6F, 0.2F), white(0, 0.3F), upright(-3));
    add(make_sphere(0.3F), glass(), at(0.4, 0, -2));
    options.env = EnvironmentPreset::studio;
    options.adaptive = options.denoise = true;
    options.spp = 40;
    options.threads = 1;
    const Frame alone = render();
    for (const int threads : {2, 7}) {
        options.threads = threads;
        EXPECT_TRUE(render().linear == alone.linear) << threads;
    }

    Renderer kept(scene, options);
    kept.render(ahead(Orthographic{}));
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(kept.render(ahead()).linear == alone.linear && render().linear == alone.linear ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);

    options.seed = 1;
    EXPECT_FALSE(render().linear == alone.linear);
}

TEST_F(TracedCamera, TheDenoiserComesCloserAndAdaptiveSamplingSparesTheSky) {
    add(make_knot(0.6F, 0.2F, 2, 3, 24), matte(0.7F), upright(-3));
    options.env = EnvironmentPreset::studio;
    options.size = {64, 64};
    options.spp = 256;
    const Frame truth = render();
    const auto error = [&] {
        const Frame frame = render();
        double sum = 0;
        for (std::size_t red = 0; red < truth.linear.values.size(); red += 4) {
            if (truth.linear.values[red + 3] == 1) sum += square(frame.linear.values[red] - truth.linear.values[red]);
        }
        return sum;
    };
    options.spp = 4;
    const double noisy = error();
    options.denoise = true;
    EXPECT_LT(error(), noisy / 3);

    options = {.size = options.size, .mode = Mode::path, .denoise = false};
    Renderer renderer(scene, options);
    renderer.render(ahead());
    EXPECT_LT(renderer.stats().counts.at("paths"), 64 * 64 * 64 * 2 / 3);
}

TEST_F(TracedCamera, AMonitorOrATimeLimitEndsWithThePictureSoFar) {
    add(make_plane({100, 100}), matte(0.5F), upright(-2));
    options.spp = 1 << 20;
    Renderer renderer(scene, options);
    std::vector<double> reports;
    renderer.set_monitor([&](double done) {
        reports.push_back(done);
        return reports.size() < 20;
    });
    EXPECT_NEAR(mean_of(renderer.render(ahead()).linear, 0), 0.5, 1e-3);
    EXPECT_TRUE(std::ranges::is_sorted(reports) && reports.back() < 0.001);

    options.spp.reset();
    options.time_limit = 1e-9;
    EXPECT_NEAR(mean(ahead()), 0.5, 1e-3);
}

TEST_F(TracedCamera, AnEmptySceneIsTransparent) {
    options.denoise = options.ground = true;
    EXPECT_THAT(render().color.values, testing::Each(0));
}

}  // namespace
}  // namespace tondo::test
