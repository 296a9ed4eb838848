#include "tondo/probe.hpp"

#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"

namespace tondo::test {
namespace {

TEST(Probe, APointLandsWhereOpenCvPutsIt) {
    Stage stage;
    stage.add(make_box({1, 1, 1}), {}, Transform::translation({0, 0, -4}) * Transform::scaling(2)).name = "crate";
    const Probe probe(stage.scene, stage.options, ahead(Intrinsics{50, 60, 30, 20}));
    const PointProbe point = probe.follow({0.5, 0.25, 0}, "crate");
    EXPECT_TRUE(point.is_in_picture);
    EXPECT_THAT(point.steps[1].point, testing::ElementsAre(1, 0.5, -4));
    EXPECT_THAT(point.steps.back().point,
                testing::Pointwise(testing::DoubleNear(1e-9), {30 + 50 / 4.0, 20 - 60 / 8.0}));
    EXPECT_EQ(to_json(probe.follow({0.5, 0.25, 0}, "1")), to_json(point));
    EXPECT_FALSE(probe.follow({0, 0, 3}).is_in_picture);
    EXPECT_THAT(to_json(probe.follow({})), testing::HasSubstr(R"("raster": [null, null])"));
    EXPECT_THAT([&] { probe.follow({}, "crat"); }, fails_with<UsageError>("did you mean 'crate'"));
}

TEST(Probe, TheFirstSurfaceOfAPixelIsTheOneThatIsRendered) {
    Stage stage;
    stage.add(make_torus(1, 0.4, 16), {}, Transform::rotation({1, 0, 1}, 50) * Transform::scaling(-1));
    stage.options.pass = {Pass::depth, Pass::position};
    for (const Projection& projection : {Projection(), Projection(Orthographic{3})}) {
        const Camera camera = Camera::look_at({1, 2, 4}, {0.1, 0, 0}, projection);
        const Frame frame = stage.render(camera);
        const Probe probe(stage.scene, stage.options, camera);
        for (int x = 0; x < 64; x += 3) {
            const std::vector<ProbeHit> hits = probe.look_through({1.0 * x, 20}).hits;
            ASSERT_EQ(hits.size() % 2, 0);
            EXPECT_NEAR(hits.empty() ? 0 : hits[0].depth, *frame.depth.at(x, 20), 1e-3);
            if (hits.empty()) continue;
            EXPECT_TRUE(hits[0].is_front && !hits[1].is_front);
            EXPECT_THAT(hits[0].position, is_near(convert<double>(rgb_at(frame.position, x, 20)), 1e-3));
        }
    }
}

TEST(Probe, CoincidentSurfacesAreAllListedButAnEdgeOrACornerOnlyOnce) {
    Stage stage;
    stage.options.size = {33, 33};
    stage.add(make_box({2, 2, 2}), {.double_sided = false}, Transform::translation({0, 0, -5}));
    const Transform facing{.y = {0, 0, 1}, .z = {0, -1, 0}, .origin = {0, 0, -4}};
    stage.add(make_disc(1, 12), {}, facing).name = "lid\x1B";
    const PixelProbe ray = Probe(stage.scene, stage.options, ahead()).look_through({16, 16});
    const auto hit = [](double depth, std::uint32_t id, bool is_culled) {
        return testing::AllOf(testing::Field(&ProbeHit::depth, testing::DoubleNear(depth, 1e-9)),
                              testing::Field(&ProbeHit::id, id), testing::Field(&ProbeHit::is_culled, is_culled));
    };
    EXPECT_THAT(ray.hits, testing::UnorderedElementsAre(hit(4, 1, false), hit(4, 2, false), hit(6, 1, true)));
    EXPECT_THAT(to_text(ray), testing::HasSubstr(R"("lid?")"));
}

TEST(Probe, ItTakesTheCameraOfTheOptions) {
    const Scratch scratch;
    const Loader loader(
        {scratch.write("wing.stl", triangle_stl)},
        std::vector<Setting>{{"eye", "1,0.5,7"}, {"target", "1,0.5,0"}, {"size", "9x9"}, {"env", "none"}});
    EXPECT_THAT(run_probe(loader, {.wants_json = true}), testing::HasSubstr(R"("hits": [{"depth": 7,)"));
    EXPECT_THAT([&] { run_probe(loader, {.pixel = "3"}); }, fails_with<UsageError>("--pixel"));
}

}  // namespace
}  // namespace tondo::test
