#pragma once

// A lane type is a plain `float`, a vector of as many floats as the processor works on at once (vector_lanes.hpp), or a
// twin of two such vectors (twins.hpp). Each function here exists for all three, so that a kernel is written once, as a
// template. Under CUDA there is only `float`.

#include <array>
#include <cstring>
#include <numbers>

#include "math/vector_lanes.hpp"

namespace tondo {

template <class Half>
struct Twin;
using TwinFloats = Twin<Floats>;
using TwinInts = Twin<Ints>;

template <class T>
concept Lane = std::same_as<T, float> || std::same_as<T, Floats> || std::same_as<T, TwinFloats>;
template <class T>
concept IntLane = std::same_as<T, std::int32_t> || std::same_as<T, Ints> || std::same_as<T, TwinInts>;
template <Lane Float>
using IntOf = std::conditional_t<std::same_as<Float, float>, std::int32_t,
                                 std::conditional_t<std::same_as<Float, Floats>, Ints, TwinInts>>;
template <Lane Float>
using MaskOf = decltype(std::declval<Float>() < std::declval<Float>());
/// A parameter of a lane type that takes no part in deduction, so that a constant may be passed.
template <class T>
using Like = std::type_identity_t<T>;

/// Calls `visit(lane)` for each set bit, from the lowest.
template <class Visit>
TONDO_KERNEL void for_each_lane(LaneBits lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(lowest_bit(lanes));
}

/// `low` for what is not a number.
template <class T>
TONDO_KERNEL T clamp(T value, Like<T> low, Like<T> high) {
    return min(high, max(low, value));
}

template <Lane Float>
TONDO_KERNEL Float saturate(Float value) {
    return clamp(value, 0, 1);
}

template <class T>
TONDO_KERNEL T square(T value) {
    return value * value;
}

template <class T, class Weight>
TONDO_KERNEL T mix(const T& from, const T& to, const Weight& weight) {
    return from + (to - from) * weight;
}

// Argument-dependent look-up finds xsimd's functions of these names for vectors.
using std::abs;
using std::atan2;
using std::copysign;
using std::cos;
using std::exp2;
using std::floor;
using std::log2;
using std::sin;
using std::sqrt;

template <Lane Float>
TONDO_KERNEL Float exponential(Float value) {
    return exp2(value * std::numbers::log2e_v<float>);
}

template <Lane Float>
TONDO_KERNEL Float logarithm(Float value) {
    return log2(value) * std::numbers::ln2_v<float>;
}

/// For an exponent above 0. A negative base counts as 0.
template <Lane Float>
TONDO_KERNEL Float power(Float base, Like<Float> exponent) {
    return exp2(log2(max(Float(1e-30F), base)) * exponent);
}

/// Exact at powers of two and linear between them, so at most 0.09 too low.
template <Lane Float>
TONDO_KERNEL Float rough_log2(Float value) {
    return to_float(float_bits(value)) * 0x1p-23F - 127;
}

}  // namespace tondo
