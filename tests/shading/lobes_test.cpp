#include "prepare/material_factors.hpp"
#include "shading/material.hpp"
#include "shading/scattering.hpp"
#include "shading/sheen.hpp"
#include "support/sampling.hpp"

namespace tondo::test {
namespace {

Vec3<Twins> tilted(float cosine) { return {0.8F * sqrt(1 - square(cosine)), 0.6F * sqrt(1 - square(cosine)), cosine}; }

/// A material that faces +Z, as seen from `to_eye`.
struct Seen {
    Reflectance<Twins> surface{};
    LobeOdds<Twins> odds;
    float eta;

    Seen(const Material& material, const Vec3<Twins>& to_eye, bool is_inside = false)
        : eta(is_inside ? 1 / material.ior : material.ior) {
        const MaterialData data = factors_of(material);
        const SurfacePoint<Twins> place{
            .normal = {0, 0, 1}, .tangent = {1, 0, 0}, .bitangent_sign = 1, .color = {1, 1, 1, 1}};
        MaterialPoint<Twins> point{};
        evaluate_material<Twins>(data, {&place, 1}, true, &point);
        find_reflectance<Twins>(point, data.features, to_eye, eta, AlbedoTables::for_features(data.features), surface);
        odds = lobe_odds(surface);
    }

    Scattering<Twins> towards(const Vec3<Twins>& to_light) const {
        return scatter(surface, odds, to_light, TwinMask(false));
    }
    ScatteringSample<Twins> sample(Dice& dice) const {
        return sample_scattering(surface, odds, dice.pair(), dice.next());
    }

    /// The power that is sent on, in the colour that keeps most.
    float albedo() const {
        constexpr int count = 1 << 16;
        Dice dice;
        Vec3<Twins> sum{0, 0, 0};
        for (int drawn = 0; drawn < count; drawn += twin_lane_count) {
            const ScatteringSample<Twins> found = sample(dice);
            const TwinMask is_refracted = found.crosses && TwinMask(surface.features.has(Feature::solid_glass));
            sum = sum + found.weight.total() * select(is_refracted, Twins(square(eta)), Twins(1));
        }
        return largest(each(sum, sum_of)) / count;
    }
};

struct Case {
    const char* name;
    Material material;
    float tolerance = 0.015F;  ///< In a furnace.
    bool is_inside = false;
};

constexpr Vec4f white{1, 1, 1, 1};

const std::array cases{
    Case{"Plastic", {.base_color = white}},
    Case{"Metal", {.base_color = white, .metallic = 1}},
    Case{"HalfMetal", {.base_color = white, .metallic = 0.5F}},
    Case{"Specular", {.base_color = white, .ior = 2, .specular_strength = 0.6F, .specular_color = {2, 2, 2}}},
    Case{"ThinGlass", {.base_color = white, .transmission = 0.8F}},
    Case{"SolidGlass", {.base_color = white, .transmission = 1, .thickness = 1}},
    Case{"InsideGlass", {.base_color = white, .transmission = 1, .thickness = 1}, 0.03F, true},
    Case{"Translucent", {.base_color = white, .diffuse_transmission = 0.6F}},
    Case{"Clearcoat", {.base_color = white, .clearcoat = 1, .clearcoat_roughness = 0.4F}},
    Case{"Sheen", {.base_color = white, .sheen_color = {1, 1, 1}, .sheen_roughness = 0.5F}},
    Case{"Iridescence", {.base_color = white, .iridescence = 1}},
    Case{"Anisotropy", {.base_color = white, .metallic = 1, .anisotropy = 0.6F, .anisotropy_rotation = 0.3F}, 0.05F},
    Case{"Subsurface", {.base_color = white, .subsurface = 0.7F}},
};

class Lobes : public testing::TestWithParam<std::size_t> {
protected:
    static Seen seen(float roughness, float cos_eye) {
        Material material = cases[GetParam()].material;
        material.roughness = roughness;
        return {material, tilted(cos_eye), cases[GetParam()].is_inside};
    }
};

TEST_P(Lobes, KeepAFurnaceWhite) {
    for (const float roughness : {0.F, 0.2F, 0.6F, 1.F}) {
        for (const float cos_eye : {1.F, 0.6F, 0.2F}) {
            EXPECT_NEAR(seen(roughness, cos_eye).albedo(), 1, cases[GetParam()].tolerance)
                << "roughness " << roughness << ", cosine " << cos_eye;
        }
    }
}

TEST_P(Lobes, PassTheChiSquareTest) {
    for (const auto [roughness, cos_eye] : {Vec2f{0.5F, 0.8F}, Vec2f{0.9F, 0.3F}}) {
        const Seen lobes = seen(roughness, cos_eye);
        const auto sample = [&](Dice& dice) {
            const ScatteringSample<Twins> found = lobes.sample(dice);
            return select(found.weight.density > 0 && largest(found.weight.total()) > 0, found.direction,
                          splat(Twins(0)));
        };
        EXPECT_LT(
            sphere_deviations(sample, [&](const Vec3<Twins>& direction) { return lobes.towards(direction).density; }),
            too_unlikely)
            << "roughness " << roughness;
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Lobes, testing::Range(std::size_t{0}, cases.size()),
                         [](const auto& instance) { return cases[instance.param].name; });

void expect_equal(const Twins& there, const Twins& back) {
    for (int lane = 0; lane < twin_lane_count; ++lane)
        ASSERT_NEAR(lane_of(there, lane), lane_of(back, lane), 1e-4F + 2e-3F * lane_of(back, lane));
}

// Energy compensation and layering depend on the eye alone, so it is each lobe beneath them that is reciprocal.
TEST(Reciprocity, HoldsForEachLobe) {
    Dice dice;
    for (int round = 0; round < 64; ++round) {
        const Vec3<Twins> a = by_cosine(dice.pair());
        const Vec3<Twins> b = by_cosine(dice.pair());
        const Twins roughness = 0.2F + 0.8F * dice.next();
        const Microfacets<Twins> facets{{0, 0, 1}, square(roughness),
                                        false,     round % 2 == 0,
                                        {1, 0, 0}, round % 2 == 0 ? roughness : square(roughness)};
        expect_equal(facets.reflection(a, a.z, b, 1).value / b.z, facets.reflection(b, b.z, a, 1).value / a.z);
        expect_equal(facets.refraction(a, a.z, -b, 1.5F).value / b.z,
                     facets.refraction(b, b.z, -a, 1 / 1.5F).value / a.z * 2.25F);
        expect_equal(sheen_reflectance(a.z, b.z, unit(a + b).z, roughness) / b.z,
                     sheen_reflectance(b.z, a.z, unit(a + b).z, roughness) / a.z);

        const Material matte{.specular_strength = 0, .diffuse_transmission = 0.3F};
        const Vec3<Twins> side{1, 1, round % 2 == 0 ? 1 : -1};
        expect_equal(Seen(matte, a).towards(b * side).total().x / b.z,
                     Seen(matte, b).towards(a * side).total().x / a.z);
    }
}

TEST(Fresnel, HasBrewstersAndTheCriticalAngle) {
    EXPECT_NEAR(dielectric_reflectance(1.F, 1.5F), 0.04F, 1e-6F);
    // At Brewster's angle only one polarisation is reflected, by ((n^2 - 1) / (n^2 + 1))^2.
    EXPECT_NEAR(dielectric_reflectance(std::cos(std::atan(1.5F)), 1.5F), 0.5F * square(1.25F / 3.25F), 1e-6F);
    const float critical = std::asin(1 / 1.5F);
    EXPECT_EQ(dielectric_reflectance(std::cos(critical + 0.001F), 1 / 1.5F), 1);
    EXPECT_LT(dielectric_reflectance(std::cos(critical - 0.05F), 1 / 1.5F), 0.5F);
}

TEST(Fresnel, AQuarterWaveFilmCancelsGreenAndAHalfWaveOneDoesNothingToIt) {
    const float eta = std::sqrt(1.5F);
    EXPECT_LT(film_reflectance(1.F, eta, 545 / (4 * eta), splat(0.04F)).y, 0.003F);
    EXPECT_NEAR(film_reflectance(1.F, eta, 545 / (2 * eta), splat(0.04F)).y, 0.04F, 0.004F);
}

}  // namespace
}  // namespace tondo::test
