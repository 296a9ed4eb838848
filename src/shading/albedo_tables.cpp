#include "shading/albedo_tables.hpp"

#include <vector>

#include "shading/fresnel.hpp"
#include "shading/sheen.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;
constexpr int side = AlbedoTable::side;
using Knots = std::array<std::array<Vec2f, side + 1>, side + 1>;

/// The mean of `integrand(to_eye, roughness, u)` over a Fibonacci lattice of u, at each knot.
template <class Integrand>
Knots integrate(int sample_count, const Integrand& integrand) {
    Knots knots;
    for (int y = 0; y <= side; ++y) {
        for (int x = 0; x <= side; ++x) {
            Vec2<Twins> sum{0, 0};
            for (int first = 0; first < sample_count; first += twin_lane_count) {
                const Twins index = to_float(twin_lane_indices() + first);
                const Vec2<Twins> u{index * (1 / std::numbers::phi_v<float>), (index + 0.5F) / sample_count};
                sum = sum + integrand(max(to_float(x) / side, 2e-3F), to_float(y) / side, u);
            }
            const auto mean = [&](const Twins& total) { return reduce_add(total.first + total.second) / sample_count; };
            knots[y][x] = {mean(sum.x), mean(sum.y)};
        }
    }
    return knots;
}

AlbedoTable tabulate(const Knots& knots) {
    const auto knot = [&](int x, int y) {
        return Pair<std::int32_t>::of(round_to_int(saturate(knots[y][x].x) * 32767),
                                      round_to_int(saturate(knots[y][x].y) * 32767));
    };
    AlbedoTable table{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            table.cells[y * side + x] = {knot(x, y), knot(x + 1, y), knot(x, y + 1), knot(x + 1, y + 1)};
        }
    }
    return table;
}

Vec3<Twins> eye_at(float cosine) { return {sqrt(1 - square(cosine)), 0, cosine}; }
Twins weight_of(const LobeValue<Twins>& lobe) { return select(lobe.density > 0, lobe.value / lobe.density, Twins(0)); }

Vec2<Twins> ggx_sample(float cos_eye, float roughness, const Vec2<Twins>& u) {
    const auto facets = Microfacets<Twins>::isotropic({0, 0, 1}, roughness);
    const Vec3<Twins> to_eye = eye_at(cos_eye);
    const LobeValue<Twins> lobe = facets.reflection(to_eye, cos_eye, facets.sample_reflection(to_eye, cos_eye, u),
                                                    facets.reflection_bound(cos_eye));
    const Twins weight = select(facets.is_smooth, Twins(1), weight_of(lobe));
    return {weight * (1 - grazing_weight(lobe.cos_half)), weight * grazing_weight(lobe.cos_half)};
}

/// The knots crowd towards grazing angles, where sheen peaks.
Vec2<Twins> sheen_sample(float root_cos_eye, float roughness, const Vec2<Twins>& u) {
    const float cos_eye = square(root_cos_eye);
    const Twins root_height = 1 - u.y;
    const Vec3<Twins> to_light = on_cap<Twins>({u.x, 1 - square(root_height)}, 1);
    const auto value = sheen_reflectance<Twins>(cos_eye, to_light.z, unit(eye_at(cos_eye) + to_light).z, roughness);
    return {value * root_height * (4 * pi / AlbedoTables::sheen_scale), 0};
}

Knots glass_knots(int slice) {
    const float place = 2 * to_float(slice) / AlbedoTables::glass_slices - 1;
    const float contrast = place == 0 ? 1e-3F : place * abs(place) * AlbedoTables::glass_contrast;
    const Twins eta = (1 + contrast) / (1 - contrast);
    return integrate(128, [&](float cos_eye, float roughness, const Vec2<Twins>& u) {
        const auto facets = Microfacets<Twins>::isotropic({0, 0, 1}, roughness);
        const Vec3<Twins> to_eye = eye_at(cos_eye);
        const Vec3<Twins> facet = facets.sample_facet(to_eye, u, 1);
        const Twins weight = mix(weight_of(facets.refraction(to_eye, cos_eye, refracted(to_eye, facet, eta), eta)),
                                 weight_of(facets.reflection(to_eye, cos_eye, mirrored(to_eye, facet), 1)),
                                 dielectric_reflectance(saturate(dot(to_eye, facet)), eta));
        return Vec2<Twins>{select(facets.is_smooth, Twins(1), weight), 0};
    });
}

std::vector<AlbedoTable> tabulate_glass() {
    std::vector<AlbedoTable> tables;
    Knots ends = glass_knots(0);
    for (int slice = 1; slice <= AlbedoTables::glass_slices; ++slice) {
        const Knots next = glass_knots(slice);
        for (int y = 0; y <= side; ++y) {
            for (int x = 0; x <= side; ++x) ends[y][x].y = next[y][x].x;
        }
        tables.push_back(tabulate(ends));
        ends = next;
    }
    return tables;
}

}  // namespace

AlbedoTables AlbedoTables::for_features(Features features) {
    static const AlbedoTable ggx = tabulate(integrate(256, ggx_sample));
    AlbedoTables tables{&ggx};
    if (features.has(Feature::sheen)) {
        static const AlbedoTable sheen = tabulate(integrate(512, sheen_sample));
        tables.sheen_table = &sheen;
    }
    if (features.has(Feature::solid_glass)) {
        static const std::vector<AlbedoTable> glass = tabulate_glass();
        tables.glass_tables = glass.data();
    }
    return tables;
}

}  // namespace tondo
