#include "trace/light_sampling.hpp"

#include "prepare/environment.hpp"
#include "prepare/light_tree.hpp"
#include "support/sampling.hpp"

namespace tondo::test {
namespace {

TEST(ChiSquare, Environment) {
    const Environment studio({.env_rotation = 40, .mode = Mode::path}, false);
    const SkyTable table = studio.sky_table();
    ASSERT_NE(table.quads, nullptr);
    EXPECT_LT(sphere_deviations(
                  [&](Dice& dice) { return sample_sky(studio.data(), table, dice.pair()).direction; },
                  [&](const Vec3<Twins>& direction) { return look_at_sky(studio.data(), table, direction).density; }),
              too_unlikely);
}

TEST(ChiSquare, Sun) {
    const LightData sun{{.radius = 0.25F, .backward = {0, 0, 1}, .intensity = {1, 1, 1}}};
    int seed = 0;
    const auto sample = [&](Dice& /*dice*/) {
        return sample_sun(sun, Sequence<Twins>::at(hash(twin_lane_indices(), ++seed), 0), 0).to_light;
    };
    EXPECT_LT(sphere_deviations(sample,
                                [&](const Vec3<Twins>& direction) {
                                    return select(direction.z > 0.75F, Twins(SunDisc(sun).density), Twins(0));
                                }),
              too_unlikely);
}

TEST(ChiSquare, EmissiveTriangle) {
    const LightTree tree({{.lamp = {.position = {-2, -2, 1}, .backward = {0, 5, 0}, .intensity = {1, 1, 1}},
                           .second_edge = {5, 0, 0},
                           .sides = 1}});
    const auto sample = [&](Dice& dice) {
        const LightSample<Twins> light =
            sample_emitter<Twins>(tree.data(), {0, 0, 0}, {0, 0, 1}, 0, true, dice.next(), dice.pair());
        EXPECT_TRUE(all(abs(light.density * 12.5F * square(light.to_light.z) * light.to_light.z - 1) < 1e-4F));
        return light.to_light;
    };
    const auto density = [](const Vec3<Twins>& direction) {
        const Vec3<Twins> hit = direction / direction.z;
        return select(direction.z > 0 && hit.x > -2 && hit.y > -2 && hit.x + hit.y < 1,
                      1 / (12.5F * square(direction.z) * direction.z), Twins(0));
    };
    EXPECT_LT(sphere_deviations(sample, density), too_unlikely);
}

TEST(ChiSquare, LightTreeAndEveryLightThatReachesHasAChance) {
    std::mt19937 random(3);
    const auto anywhere = [&] {
        return each(Vec3f{}, [&](float /*zero*/) { return std::uniform_real_distribution<float>(-1, 1)(random); });
    };
    std::vector<Emitter<float>> emitters;
    for (int index = 0; index < 90; ++index) {
        Emitter<float>& emitter = emitters.emplace_back(
            Emitter<float>{.lamp = {.position = anywhere(), .intensity = splat(1.F + to_float(index % 7))}});
        if (index % 3 == 1) emitter.lamp = {anywhere(), 0, normalize(anywhere()), 0.5F, {3, 3, 3}, 4, -2};
        if (index % 3 == 2)
            emitter = {{.position = anywhere(), .backward = anywhere() * 0.3F, .intensity = {50, 50, 50}},
                       anywhere() * 0.3F,
                       1};
    }
    const LightTree tree(emitters);
    const Vec3f position{0.1F, -0.3F, 0.2F};
    const Vec3f normal{0, 1, 0};

    constexpr int count = 1 << 16;
    std::vector<double> found(emitters.size());
    Dice dice;
    for (int drawn = 0; drawn < count; drawn += twin_lane_count) {
        Twins chance = 1;
        const TwinInts chosen =
            choose_emitter(tree.data(), spread<Twins>(position), spread<Twins>(normal), dice.next(), chance);
        for_each_lane(bits_of(chance > 0), [&](int lane) { ++found[lane_of(chosen, lane)]; });
    }
    std::vector<double> expected;
    for (const Emitter<float>& emitter : emitters) {
        expected.push_back(count * emitter_chance(tree.data(), position, normal, tree.leaves()[expected.size()]));
        const LightSample<float> light = emitter.sides == 0
                                             ? detail::sample_lamp<float>(emitter.lamp, position, {0.3F, 0.3F})
                                             : detail::sample_triangle<float>(emitter, position, 0, {0.3F, 0.3F});
        EXPECT_TRUE(expected.back() > 0 || light.irradiance.x * dot(light.to_light, normal) <= 0)
            << expected.size() - 1;
    }
    EXPECT_LT(chi_square_deviations(found, expected), too_unlikely);
}

}  // namespace
}  // namespace tondo::test
