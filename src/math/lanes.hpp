#pragma once

// A lane type is a plain `float`, a vector of as many floats as the processor works on at once, or a twin of two such
// vectors (twins.hpp). Each function here exists for all three, so that a kernel is written once, as a template.

#include <xsimd/xsimd.hpp>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <numbers>

#include "tondo/vector.hpp"

#define TONDO_KERNEL TONDO_ALWAYS_INLINE inline

namespace tondo {

using Floats = xsimd::batch<float>;
using Ints = xsimd::batch<std::int32_t>;
using Mask = Floats::batch_bool_type;
using IntMask = Ints::batch_bool_type;
/// One bit a lane, the first lane lowest.
using LaneBits = std::uint32_t;

inline constexpr int lane_count = Floats::size;
inline constexpr LaneBits all_lanes = (LaneBits{1} << lane_count) - 1;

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

// Masks.

TONDO_KERNEL float select(bool mask, float yes, float no) { return mask ? yes : no; }
TONDO_KERNEL std::int32_t select(bool mask, std::int32_t yes, std::int32_t no) { return mask ? yes : no; }
TONDO_KERNEL bool as_mask(bool mask) { return mask; }
TONDO_KERNEL Mask as_mask(IntMask mask) { return xsimd::batch_bool_cast<float>(mask); }
TONDO_KERNEL Floats select(Mask mask, Floats yes, Floats no) { return xsimd::select(mask, yes, no); }
TONDO_KERNEL Ints select(Mask mask, Ints yes, Ints no) {
    return xsimd::select(xsimd::batch_bool_cast<std::int32_t>(mask), yes, no);
}

TONDO_KERNEL bool any(bool mask) { return mask; }
TONDO_KERNEL bool all(bool mask) { return mask; }
TONDO_KERNEL LaneBits bits_of(Mask mask) { return static_cast<LaneBits>(mask.mask()); }
TONDO_KERNEL LaneBits bits_of(IntMask mask) { return bits_of(as_mask(mask)); }

/// Calls `visit(lane)` for each set bit, from the lowest.
template <class Visit>
TONDO_KERNEL void for_each_lane(LaneBits lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

// Conversions.

TONDO_KERNEL float to_float(std::int32_t value) { return static_cast<float>(value); }
TONDO_KERNEL Floats to_float(Ints value) { return xsimd::to_float(value); }
/// Towards zero.
TONDO_KERNEL std::int32_t to_int(float value) { return static_cast<std::int32_t>(value); }
TONDO_KERNEL Ints to_int(Floats value) { return xsimd::to_int(value); }
TONDO_KERNEL std::int32_t round_to_int(float value) { return static_cast<std::int32_t>(std::lrint(value)); }
TONDO_KERNEL Ints round_to_int(Floats value) { return xsimd::nearbyint_as_int(value); }
TONDO_KERNEL std::int32_t float_bits(float value) { return std::bit_cast<std::int32_t>(value); }
TONDO_KERNEL Ints float_bits(Floats value) { return xsimd::bitwise_cast<std::int32_t>(value); }
TONDO_KERNEL float float_from_bits(std::int32_t bits) { return std::bit_cast<float>(bits); }
TONDO_KERNEL Floats float_from_bits(Ints bits) { return xsimd::bitwise_cast<float>(bits); }

// Arithmetic. If either argument of `min` or `max` is not a number, the result is the first.

TONDO_KERNEL float min(float a, float b) { return b < a ? b : a; }
TONDO_KERNEL float max(float a, float b) { return a < b ? b : a; }
TONDO_KERNEL std::int32_t min(std::int32_t a, std::int32_t b) { return b < a ? b : a; }
TONDO_KERNEL std::int32_t max(std::int32_t a, std::int32_t b) { return a < b ? b : a; }
TONDO_KERNEL Ints min(Ints a, Ints b) { return xsimd::min(a, b); }
TONDO_KERNEL Ints max(Ints a, Ints b) { return xsimd::max(a, b); }
TONDO_KERNEL Floats min(Floats a, Floats b) { return XSIMD_WITH_SSE2 ? xsimd::min(a, b) : select(b < a, b, a); }
TONDO_KERNEL Floats max(Floats a, Floats b) { return XSIMD_WITH_SSE2 ? xsimd::max(a, b) : select(a < b, b, a); }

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

/// Rounds the same way wherever it is inlined, which `a * b + c` need not.
TONDO_KERNEL Floats multiply_add(Floats a, Floats b, Floats c) { return xsimd::fma(a, b, c); }
TONDO_KERNEL float multiply_add(float a, float b, float c) { return a * b + c; }

/// To about 22 bits, for a positive, normal value.
TONDO_KERNEL float inverse_sqrt(float value) { return 1 / sqrt(value); }
TONDO_KERNEL Floats inverse_sqrt(Floats value) {
    const Floats guess = xsimd::rsqrt(value);
    return guess * (1.5F - 0.5F * value * guess * guess);
}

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

// Across lanes.

/// 0, 1, 2, ...
TONDO_KERNEL Ints lane_indices() { return xsimd::make_iota_batch_constant<std::int32_t, Ints::arch_type>().as_batch(); }
TONDO_KERNEL std::int32_t first_lane(Ints values) { return xsimd::get<0>(values); }
TONDO_KERNEL Mask first_lanes(int count) { return as_mask(lane_indices() < count); }

}  // namespace tondo
