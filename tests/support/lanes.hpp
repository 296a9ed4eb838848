#pragma once

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "math/lane_memory.hpp"
#include "math/vectors.hpp"

namespace tondo::test {

/// A kernel's inputs, each between 0 and 1.
template <class Float>
struct Draws {
    std::array<Float, 32> values;
    int used = 0;

    Float next() { return values.at(used++); }
    Float between(float low, float high) { return low + next() * (high - low); }
    Vec3<Float> color() { return {next(), next(), next()}; }
    Vec3<Float> direction() { return unit(color() - Float(0.5F)); }
    Vec3<Float> upwards() { return unit(Vec3<Float>{between(-1, 1), between(-1, 1), between(0.1F, 1)}); }
};

/// `kernel(draws)` returns a `Vec3`. `tolerance` is relative above 1, and absolute below.
template <class Kernel>
void expect_agreement(const Kernel& kernel, float tolerance = 1e-4F) {
    std::mt19937 random(1);
    for (int first = 0; first < 1024; first += twin_lane_count) {
        std::array<Draws<float>, twin_lane_count> alone{};
        Draws<TwinFloats> together{};
        for (std::size_t input = 0; input < together.values.size(); ++input) {
            std::array<float, twin_lane_count> lanes{};
            for (int lane = 0; lane < twin_lane_count; ++lane) {
                lanes[lane] = alone[lane].values[input] = std::generate_canonical<float, 24>(random);
            }
            together.values[input] = load_twin(lanes.data());
        }
        const auto results = each(kernel(together), [](const TwinFloats& twin) {
            return std::bit_cast<std::array<float, twin_lane_count>>(twin);
        });
        for (int lane = 0; lane < twin_lane_count; ++lane) {
            const Vec3f expected = kernel(alone[lane]);
            for (int axis = 0; axis < 3; ++axis) {
                ASSERT_NEAR(results[axis][lane], expected[axis], tolerance * std::max(1.F, std::abs(expected[axis])))
                    << "input " << first + lane << ", component " << axis;
            }
        }
    }
}

}  // namespace tondo::test
