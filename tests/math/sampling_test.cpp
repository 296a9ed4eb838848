#include "support/sampling.hpp"

#include <set>

#include "math/sequence.hpp"

namespace tondo::test {
namespace {

Twins where(const TwinMask& mask, const Twins& value) { return select(mask, value, Twins(0)); }

TEST(ChiSquare, TellsAWrongDensity) {
    const auto even = [](const Vec3<Twins>& direction) { return where(direction.z > 0, 0.5F / pi); };
    EXPECT_GT(sphere_deviations([](Dice& dice) { return by_cosine(dice.pair()); }, even), too_unlikely);
    const auto slightly_off = [](const Vec3<Twins>& direction) {
        return where(direction.z > 0, (0.96F * direction.z + 0.02F) / pi);
    };
    EXPECT_GT(sphere_deviations([](Dice& dice) { return by_cosine(dice.pair()); }, slightly_off), too_unlikely);
}

TEST(ChiSquare, CosineAndCap) {
    EXPECT_LT(sphere_deviations([](Dice& dice) { return by_cosine(dice.pair()); },
                                [](const Vec3<Twins>& direction) { return max(direction.z, 0.F) / pi; }),
              too_unlikely);
    EXPECT_LT(sphere_deviations([](Dice& dice) { return on_cap(dice.pair(), 0.5F); },
                                [](const Vec3<Twins>& direction) { return where(direction.z > 0.5F, 1 / pi); }),
              too_unlikely);
}

TEST(ChiSquare, DiscTriangleAndGaussian) {
    const auto radius2 = [](const Vec2<Twins>& point) { return square(2 * point.x - 1) + square(2 * point.y - 1); };
    EXPECT_LT(square_deviations([](Dice& dice) { return in_disc(dice.pair()) * Twins(0.5F) + Twins(0.5F); },
                                [&](const Vec2<Twins>& point) { return where(radius2(point) < 1, 4 / pi); }),
              too_unlikely);
    EXPECT_LT(square_deviations([](Dice& dice) { return in_triangle(dice.pair()); },
                                [](const Vec2<Twins>& point) { return where(point.x + point.y < 1, 2); }),
              too_unlikely);
    EXPECT_LT(square_deviations([](Dice& dice) { return by_gaussian(dice.pair()) / Twins(6) + Twins(0.5F); },
                                [&](const Vec2<Twins>& point) {
                                    return where(radius2(point) < 1,
                                                 18 / pi / (1 - std::exp(-4.5F)) * exponential(-4.5F * radius2(point)));
                                }),
              too_unlikely);
}

TEST(ChiSquare, UsesOfASequenceAreIndependent) {
    int first = 0;
    const auto two_uses = [&](Dice& /*dice*/) {
        const auto sequence = Sequence<Twins>::at(hash(first / 64, 0), twin_lane_indices() + first % 64);
        first += twin_lane_count;
        return Vec2<Twins>{sequence.pair(3).x, sequence.pair(4).x};
    };
    EXPECT_LT(square_deviations(two_uses, [](const Vec2<Twins>& /*point*/) { return Twins(1); }), too_unlikely);
}

TEST(Sequence, PutsOnePointInEachCellOfEveryShape) {
    for (int columns = 1; columns <= 64; columns *= 2) {
        std::set<std::pair<int, int>> cells;
        for (int index = 0; index < 64; ++index) {
            const Vec2f point = Sequence<float>::at(12345, index).pair(columns);
            cells.emplace(to_int(point.x * to_float(columns)), to_int(point.y * to_float(64 / columns)));
        }
        EXPECT_EQ(cells.size(), 64) << columns << " columns";
    }
}

TEST(Warps, TheCircleIsRound) {
    for (int step = -1000; step <= 1000; ++step) {
        const Vec2f point = on_circle(to_float(step) / 512);
        ASSERT_NEAR(point.x, std::cos(step * std::numbers::pi / 256), 1e-6);
        ASSERT_NEAR(point.y, std::sin(step * std::numbers::pi / 256), 1e-6);
    }
}

}  // namespace
}  // namespace tondo::test
