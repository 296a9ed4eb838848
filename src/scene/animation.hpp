#pragma once

#include <cstddef>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

/// How many values a channel stores for each key: a cubic spline has two tangents beside the value.
constexpr std::size_t values_per_key(Interpolation interpolation) {
    return interpolation == Interpolation::cubic_spline ? 3 : 1;
}

/// The components of a valid channel's value at `time` seconds. Times beyond its ends hold the first or last key.
/// Rotations are unit quaternions.
std::vector<double> sample_channel(const AnimationChannel& channel, double time);

}  // namespace tondo
