#include "shading/ggx.hpp"

#include <numbers>

namespace tondo {
namespace {

constexpr int sample_count = 256;

/// A Fibonacci lattice: even heights in [0, 1), and the cosine and sine of an angle.
struct Lattice {
    std::array<float, sample_count> heights, cosines, sines;

    Lattice() {
        for (int index = 0; index < sample_count; ++index) {
            const double angle = index * 2 * std::numbers::pi / std::numbers::phi;
            heights[index] = (to_float(index) + 0.5F) / sample_count;
            cosines[index] = static_cast<float>(std::cos(angle));
            sines[index] = static_cast<float>(std::sin(angle));
        }
    }
};

/// Integrates over the normals that the eye sees, which are sampled on a spherical cap (Dupuy and Benyoub 2023).
LobeAlbedo<float> integrate(const Lattice& lattice, float cos_eye, float alpha) {
    const Vec3f eye{sqrt(1 - square(cos_eye)), 0, cos_eye};
    const Vec3f stretched_eye = normalize(Vec3f{eye.x * alpha, 0, eye.z});
    const auto masking = [&](Floats cosine) { return sqrt(mix(Floats(square(alpha)), Floats(1), square(cosine))); };
    LobeAlbedo<Floats> sum{0, 0};
    for (int first = 0; first < sample_count; first += lane_count) {
        const Floats z = mix(Floats(1), Floats(-stretched_eye.z), load(&lattice.heights[first]));
        const Floats ring = sqrt(saturate(1 - square(z)));
        const Vec3<Floats> half = unit(Vec3<Floats>{(ring * load(&lattice.cosines[first]) + stretched_eye.x) * alpha,
                                                    ring * load(&lattice.sines[first]) * alpha, z + stretched_eye.z});
        const Floats eye_half = saturate(dot(spread<Floats>(eye), half));
        const Floats cos_light = saturate(2 * eye_half * half.z - cos_eye);
        const Floats unshadowed =
            cos_light * (cos_eye + masking(cos_eye)) / (cos_light * masking(cos_eye) + cos_eye * masking(cos_light));
        sum.normal += unshadowed * (1 - grazing_weight(eye_half));
        sum.grazing += unshadowed * grazing_weight(eye_half);
    }
    return {reduce_add(sum.normal) / sample_count, reduce_add(sum.grazing) / sample_count};
}

GgxAlbedoTable tabulate() {
    constexpr int side = GgxAlbedoTable::side;
    const Lattice lattice;
    std::array<std::array<Pair<std::int32_t>, side + 1>, side + 1> knots{};
    for (int y = 0; y <= side; ++y) {
        for (int x = 0; x <= side; ++x) {
            const auto [normal, grazing] =
                integrate(lattice, max(to_float(x) / side, 2e-3F), max(square(to_float(y) / side), 1e-4F));
            knots[y][x] =
                Pair<std::int32_t>::of(round_to_int(saturate(normal) * 32767), round_to_int(saturate(grazing) * 32767));
        }
    }
    GgxAlbedoTable table{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            table.cells[y * side + x] = {knots[y][x], knots[y][x + 1], knots[y + 1][x], knots[y + 1][x + 1]};
        }
    }
    return table;
}

}  // namespace

const GgxAlbedoTable& GgxAlbedoTable::shared() {
    static const GgxAlbedoTable table = tabulate();
    return table;
}

}  // namespace tondo
