#include "support/lanes.hpp"

#include <numeric>

#include "math/color.hpp"
#include "math/sphere_maps.hpp"
#include "math/srgb.hpp"

namespace tondo::test {
namespace {

TEST(Lanes, ClampTurnsNotANumberIntoTheLowerBound) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(clamp(nan, 2, 3), 2);
    EXPECT_TRUE(all(clamp(Floats(nan), 2, 3) == 2));
}

TEST(Lanes, ReductionsSeeEveryLane) {
    for (int lane = 0; lane < lane_count; ++lane) {
        const Ints values = select(as_mask(lane_indices() == lane), Ints(-5), Ints(3));
        EXPECT_EQ(reduce_min(values), -5);
        EXPECT_EQ(reduce_max(-values), 5);
    }
}

TEST(Lanes, PackingKeepsTheOrderAndUnpackingUndoesIt) {
    const Floats indices = to_float(lane_indices());
    for (LaneBits lanes = 0; lanes <= all_lanes; ++lanes) {
        const LaneSelection chosen(lanes);
        const LaneArray<float> packed = chosen.pack(indices);
        int place = 0;
        for_each_lane(lanes, [&](int lane) { ASSERT_EQ(packed[place++], lane); });
        ASSERT_EQ(bits_of(chosen.unpack(chosen.pack(indices), -1) == indices), lanes);
    }
}

TEST(Lanes, AGatherReadsFourWordsInARow) {
    std::array<std::int32_t, 200> words{};
    std::iota(words.begin(), words.end(), 0);
    for (const Ints offsets : {lane_indices() * 11 % 29, Ints(7)}) {
        const Vec4<Ints> row = Gather<Ints>(offsets).ints(words.data());
        EXPECT_TRUE(all(row.x == offsets && row.y == offsets + 1 && row.z == offsets + 2 && row.w == offsets + 3));
    }
}

TEST(Color, EveryLevelSurvivesDecodingAndEncoding) {
    for (int level = 0; level < 256; ++level) {
        const Vec4<Floats> linear = WideChannels<Ints>::from_srgb(pack_bytes<Ints>(level, 0, 0, level)).fractions();
        EXPECT_NEAR(255 * exact_srgb_from_linear(linear.x.get(0)), level, 0.2);
        EXPECT_NEAR(255 * linear.w.get(0), level, 0.02);
        EXPECT_TRUE(all(srgb_level(linear.x) == level));
        EXPECT_EQ(srgb_level(static_cast<float>(exact_linear_from_srgb(level / 255.0))), level);
    }
}

TEST(SphereMaps, EachUndoesItsInverse) {
    std::mt19937 random(1);
    std::normal_distribution<float> normal;
    for (int trial = 0; trial < 1000; ++trial) {
        const Vec3f direction = normalize(Vec3f{normal(random), normal(random), normal(random)});
        EXPECT_LT(length(direction_from_octahedral(octahedral_from_direction(direction)) - direction), 1e-5);
        EXPECT_LT(length(direction_from_equirectangular(equirectangular_from_direction(direction)) - direction), 1e-5);
    }
}

TEST(SphereMaps, AgreeInFloatAndInLanes) {
    expect_agreement(
        [](auto draws) { return direction_from_octahedral(octahedral_from_direction(draws.direction())); });
    expect_agreement(
        [](auto draws) { return direction_from_equirectangular(equirectangular_from_direction(draws.direction())); });
}

}  // namespace
}  // namespace tondo::test
