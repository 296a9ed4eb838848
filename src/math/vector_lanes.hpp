#pragma once

// The functions of scalar_lane.hpp for a vector, and those across its lanes.

#include "math/scalar_lane.hpp"

#if TONDO_HAS_VECTORS
#include <xsimd/xsimd.hpp>
#endif

namespace tondo {

#if TONDO_HAS_VECTORS
using Floats = xsimd::batch<float>;
using Ints = xsimd::batch<std::int32_t>;
using Mask = Floats::batch_bool_type;
using IntMask = Ints::batch_bool_type;

inline constexpr int lane_count = Floats::size;
inline constexpr LaneBits all_lanes = (LaneBits{1} << lane_count) - 1;

TONDO_KERNEL Mask as_mask(IntMask mask) { return xsimd::batch_bool_cast<float>(mask); }
TONDO_KERNEL Floats select(Mask mask, Floats yes, Floats no) { return xsimd::select(mask, yes, no); }
TONDO_KERNEL Ints select(Mask mask, Ints yes, Ints no) {
    return xsimd::select(xsimd::batch_bool_cast<std::int32_t>(mask), yes, no);
}
TONDO_KERNEL LaneBits bits_of(Mask mask) { return static_cast<LaneBits>(mask.mask()); }
TONDO_KERNEL LaneBits bits_of(IntMask mask) { return bits_of(as_mask(mask)); }

TONDO_KERNEL Floats to_float(Ints value) { return xsimd::to_float(value); }
TONDO_KERNEL Ints to_int(Floats value) { return xsimd::to_int(value); }
TONDO_KERNEL Ints round_to_int(Floats value) { return xsimd::nearbyint_as_int(value); }
TONDO_KERNEL Ints float_bits(Floats value) { return xsimd::bitwise_cast<std::int32_t>(value); }
TONDO_KERNEL Floats float_from_bits(Ints bits) { return xsimd::bitwise_cast<float>(bits); }

TONDO_KERNEL Ints min(Ints a, Ints b) { return xsimd::min(a, b); }
TONDO_KERNEL Ints max(Ints a, Ints b) { return xsimd::max(a, b); }
TONDO_KERNEL Floats min(Floats a, Floats b) { return XSIMD_WITH_SSE2 ? xsimd::min(a, b) : select(b < a, b, a); }
TONDO_KERNEL Floats max(Floats a, Floats b) {
#if XSIMD_WITH_AVX512F
    // GCC 15 turns the plain instruction, where `a` is zero, into a comparison and a blend.
    return _mm512_max_round_ps(b, a, _MM_FROUND_NO_EXC);
#else
    return XSIMD_WITH_SSE2 ? xsimd::max(a, b) : select(a < b, b, a);
#endif
}
TONDO_KERNEL Floats multiply_add(Floats a, Floats b, Floats c) { return xsimd::fma(a, b, c); }
TONDO_KERNEL Floats inverse_sqrt(Floats value) {
    const Floats guess = xsimd::rsqrt(value);
    return guess * (1.5F - 0.5F * value * guess * guess);
}

/// 0, 1, 2, ...
TONDO_KERNEL Ints lane_indices() { return xsimd::make_iota_batch_constant<std::int32_t, Ints::arch_type>().as_batch(); }
TONDO_KERNEL std::int32_t first_lane(Ints values) { return xsimd::get<0>(values); }
template <class T>
TONDO_KERNEL T least_lane(xsimd::batch<T> values) {
#if XSIMD_WITH_AVX512F
    if constexpr (std::same_as<T, float>)
        return _mm512_reduce_min_ps(values);
    else
        return _mm512_reduce_min_epi32(values);
#else
    return xsimd::reduce_min(values);
#endif
}
/// Keeps the compiler from fusing a product with the sum that it goes into.
TONDO_KERNEL Floats unfused(Floats product) {
#if XSIMD_WITH_SSE2
    asm("" : "+v"(product.data));
#else
    asm("" : "+m"(product.data));
#endif
    return product;
}
TONDO_KERNEL Mask first_lanes(int count) { return as_mask(lane_indices() < count); }

#else
class Floats;
class Ints;
#endif

}  // namespace tondo
