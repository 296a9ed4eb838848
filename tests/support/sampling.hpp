#pragma once

// Checks that a sampler draws what its density says.

#include <gmock/gmock.h>

#include <random>

#include "math/columns.hpp"
#include "math/warps.hpp"

namespace tondo::test {

using Twins = TwinFloats;

class Dice {
public:
    Twins next() {
        std::array<float, twin_lane_count> lanes{};
        for (float& lane : lanes) lane = static_cast<float>(random_() >> 8) * 0x1p-24F;
        return load_twin(lanes.data());
    }
    Vec2<Twins> pair() { return {next(), next()}; }

private:
    std::mt19937 random_{7};
};

inline float sum_of(const Twins& lanes) { return reduce_add(lanes.first + lanes.second); }

/// Pearson's statistic, as the deviations by which a normal variable would have to pass its mean to be as unlikely
/// (Wilson and Hilferty 1931). Bins that expect little are pooled.
inline double chi_square_deviations(std::span<const double> found, std::span<const double> expected) {
    double statistic = 0;
    double freedom = 0;
    double pool_found = 0;
    double pool_expected = 5;
    for (std::size_t bin = 0; bin < found.size(); ++bin) {
        if (expected[bin] < 10) {
            pool_found += found[bin];
            pool_expected += expected[bin];
        } else {
            statistic += square(found[bin] - expected[bin]) / expected[bin];
            ++freedom;
        }
    }
    statistic += square(pool_found + 5 - pool_expected) / pool_expected;
    return (std::cbrt(statistic / freedom) - 1 + 2 / (9 * freedom)) / std::sqrt(2 / (9 * freedom));
}

/// Beyond this, a sampler is taken to be wrong.
inline constexpr double too_unlikely = 4;

/// Over points of the unit square. `sample(dice)` gives a point, or one outside the square for none.
template <class Sample, class Density>
double square_deviations(const Sample& sample, const Density& density) {
    constexpr int side = 16;
    constexpr int steps = 32;
    constexpr int count = 1 << 17;
    std::vector<double> found(std::size_t{side} * side);
    std::vector<double> expected(found.size());
    Dice dice;
    for (int drawn = 0; drawn < count; drawn += twin_lane_count) {
        const Vec2<Twins> point = sample(dice);
        for_each_lane(bits_of(point.x >= 0 && point.x < 1 && point.y >= 0 && point.y < 1), [&](int lane) {
            ++found[to_int(lane_of(point.y, lane) * side) * side + to_int(lane_of(point.x, lane) * side)];
        });
    }
    for (int bin = 0; bin < side * side; ++bin) {
        for (int first = 0; first < steps * steps; first += twin_lane_count) {
            const Twins index = to_float(twin_lane_indices() + first);
            const Twins turns = index * (1 / std::numbers::phi_v<float>);
            const Vec2<Twins> point{to_float(bin % side) + (index + 0.5F) / (steps * steps),
                                    to_float(bin / side) + turns - floor(turns)};
            expected[bin] += sum_of(density(point / Twins(side))) * count / square(side * steps);
        }
    }
    return chi_square_deviations(found, expected);
}

/// Over directions. A direction of zero is none.
template <class Sample, class Density>
double sphere_deviations(const Sample& sample, const Density& density) {
    return square_deviations(
        [&](Dice& dice) {
            const Vec3<Twins> direction = sample(dice);
            const Twins turns = atan2(direction.y, direction.x) / (2 * pi);
            return Vec2<Twins>{select(dot(direction, direction) > 0, turns - floor(turns), Twins(-1)),
                               (1 - direction.z) / 2};
        },
        [&](const Vec2<Twins>& point) { return density(on_cap(point, 2)) * (4 * pi); });
}

}  // namespace tondo::test
