// Each kernel gives the same, to rounding, in `float` and in vector lanes.

#include "image/tone_curves.hpp"
#include "prepare/environment.hpp"
#include "prepare/material_factors.hpp"
#include "prepare/stack_storage.hpp"
#include "shading/extra_lobes.hpp"
#include "shading/light.hpp"
#include "shading/material.hpp"
#include "shading/shadow.hpp"
#include "support/lanes.hpp"

namespace tondo::test {
namespace {

template <Lane Float>
Reflectance<Float> any_reflectance(Draws<Float>& draws) {
    const MaterialPoint<Float> material{.base_color = draws.color(),
                                        .metallic = draws.next(),
                                        .roughness = draws.between(0.2F, 1),
                                        .specular = splat(Float(0.04F)),
                                        .specular_strength = 1,
                                        .normal = {0, 0, 1}};
    Reflectance<Float> surface{};
    find_reflectance<Float>(material, {}, draws.upwards(), 1, AlbedoTables::for_features({}), surface);
    return surface;
}

StackStorage noise_stack() {
    constexpr Size size{13, 8};
    StackStorage storage(size, TexelWords::color_and_data, true, false);
    std::mt19937 random(2);
    std::vector<std::uint8_t> row(std::size_t{4} * size.width);
    for (int y = 0; y < size.height; ++y) {
        for (const Map map : {Map::base_color, Map::normal, Map::metallic_roughness}) {
            std::ranges::generate(
                row, [&] { return static_cast<std::uint8_t>(map == Map::normal ? 110 + random() % 40 : random()); });
            if (map == Map::normal) {
                for (std::size_t blue = 2; blue < row.size(); blue += 4) row[blue] = 255;
            }
            storage.write_row(map, y, row);
        }
    }
    storage.finish();
    return storage;
}

TEST(FloatAndLanes, Reflectance) {
    expect_agreement(
        [](auto draws) {
            const auto surface = any_reflectance(draws);
            return scatter(surface, {}, draws.upwards(), true).total();
        },
        1e-3F);
}

TEST(FloatAndLanes, EveryFeatureAndItsSampler) {
    for (const float thickness : {0.F, 1.F}) {
        const MaterialData data = factors_of({.transmission = 0.5F,
                                              .thickness = thickness,
                                              .diffuse_transmission = 0.5F,
                                              .clearcoat = 0.5F,
                                              .clearcoat_roughness = 0.4F,
                                              .sheen_color = {1, 1, 1},
                                              .sheen_roughness = 0.5F,
                                              .iridescence = 0.5F,
                                              .anisotropy = 0.5F,
                                              .subsurface = 0.5F});
        expect_agreement(
            [&]<class Float>(Draws<Float> draws) {
                const SurfacePoint<Float> place{
                    .normal = {0, 0, 1}, .tangent = {1, 0, 0}, .bitangent_sign = 1, .color = {1, 1, 1, 1}};
                MaterialPoint<Float> point{};
                evaluate_material<Float>(data, {&place, 1}, true, &point);
                Reflectance<Float> surface{};
                find_reflectance<Float>(point, data.features, draws.upwards(), 1.5F,
                                        AlbedoTables::for_features(data.features), surface);
                const Vec2<Float> u{draws.next(), draws.next()};
                const ScatteringSample<Float> sample = sample_scattering(surface, lobe_odds(surface), u, draws.next());
                return sample.direction + sample.weight.total();
            },
            2e-2F);
    }
}

TEST(FloatAndLanes, Environment) {
    const Environment studio({.background = BackgroundPreset::env}, false);
    expect_agreement([&](auto draws) { return reflect_environment(studio.data(), any_reflectance(draws)); }, 1e-3F);
    expect_agreement([&](auto draws) { return background_radiance(studio.data(), draws.direction()); }, 1e-3F);
}

TEST(FloatAndLanes, Lights) {
    const LightData spot{{{0, 0, 2}, 0, {0, 0, 1}, 0.1F, {1, 1, 1}, 4, -3}, LightType::spot};
    expect_agreement([&](auto draws) {
        const auto [to_light, distance, falloff] = incidence_at(spot, draws.color());
        return to_light * falloff;
    });
}

TEST(FloatAndLanes, Shadows) {
    std::array<float, 256> depths{};
    for (std::size_t texel = 0; texel < depths.size(); ++texel) depths[texel] = texel % 3 == 0 ? 2 : 0;
    const ShadowData shadow{depths.data(), 16, Affine(Transform{.x = {16, 0, 0}, .y = {0, 16, 0}}), 1.F / 16};
    expect_agreement([&](auto draws) {
        const auto position = draws.color();
        return splat(lit_share(shadow, position, draws.direction(), position.x));
    });
}

TEST(FloatAndLanes, ToneCurves) {
    for (const ToneCurve curve : {ToneCurve::neutral, ToneCurve::aces, ToneCurve::agx, ToneCurve::reinhard}) {
        expect_agreement([&](auto draws) { return apply_tone_curve(curve, square(draws.color() * 2.F)); }, 1e-3F);
    }
}

TEST(FloatAndLanes, SurfacesTexturesAndMaterials) {
    const StackStorage storage = noise_stack();
    const std::array lookups{
        Lookup{.stack = storage.view({.wrap_v = Wrap::mirror}),
               .maps = bit_of(Map::base_color) | bit_of(Map::normal) | bit_of(Map::metallic_roughness)}};
    const MaterialData material{.metallic = 1, .lookups = lookups};
    const std::array<Vec4<std::int32_t>, 2> elements{{{0, 12, 24, 0}, {24, 12, 0, 0}}};
    const std::array<Vec4f, 9> vertices{{{0, 0, 0, -1},
                                         {0, 0, 1, -1},
                                         {1, 0, 0, 1},
                                         {1, 0, 0, 2},
                                         {1, 0, 1, 0},
                                         {1, 0, -1, 1},
                                         {0, 1, 0, 0},
                                         {0, 1, 1, 2},
                                         {1, 0, 0, 1}}};
    const MeshData mesh{
        elements.data(), vertices.data(), {.rows = 3, .has_normals = true, .uv_sets = 1, .tangent_row = 2}};

    expect_agreement(
        [&]<class Float>(Draws<Float> draws) {
            const Triangle<Float> triangle(mesh, to_int(draws.between(0, 2)));
            const Barycentrics<Float> weights{{draws.between(0, 0.5F), draws.between(0, 0.5F)},
                                              {draws.between(0, 0.1F), 0},
                                              {0, draws.between(0, 0.1F)}};
            SurfacePoint<Float> surface{};
            interpolate_surface(mesh.layout, {}, {.tangent = true, .uv_sets = 1}, triangle, triangle.row(0), weights,
                                Float(1), surface);
            MaterialPoint<Float> point{};
            evaluate_material<Float>(material, {&surface, 1}, true, &point);
            return point.base_color + point.normal + Vec3<Float>{point.metallic, point.roughness, point.alpha};
        },
        1e-3F);
}

}  // namespace
}  // namespace tondo::test
