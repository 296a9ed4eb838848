#pragma once

// A plain `float` as a lane type, and how a kernel is marked so that nvcc compiles it too.

#include <bit>
#include <cmath>
#include <cstdint>

#include "tondo/vector.hpp"

// A KERNEL is always inlined. A processor decides for itself about what is SHARED, and a GPU, which pays more for a
// call, inlines it unless it is RARE. What is COLD is kept out of line on a processor alone.
#ifdef __CUDACC__
#define TONDO_HAS_VECTORS 0
#define TONDO_KERNEL __host__ __device__ __forceinline__
#define TONDO_SHARED TONDO_KERNEL
#define TONDO_SHARED_RARE __host__ __device__ __noinline__
#define TONDO_SHARED_COLD TONDO_KERNEL
#else
#define TONDO_HAS_VECTORS 1
#define TONDO_KERNEL TONDO_ALWAYS_INLINE inline
#define TONDO_SHARED
#define TONDO_SHARED_RARE
#define TONDO_SHARED_COLD [[gnu::noinline]]
#endif

namespace tondo {

/// One bit a lane, the first lane lowest.
using LaneBits = std::uint32_t;

/// The index of a bit that is set; there must be one.
#ifdef __CUDA_ARCH__
TONDO_KERNEL int lowest_bit(std::uint32_t bits) { return __ffs(bits) - 1; }
TONDO_KERNEL int highest_bit(std::uint32_t bits) { return 31 - __clz(bits); }
TONDO_KERNEL int count_bits(std::uint32_t bits) { return __popc(bits); }
#else
TONDO_KERNEL int lowest_bit(std::uint32_t bits) { return std::countr_zero(bits); }
TONDO_KERNEL int highest_bit(std::uint32_t bits) { return 31 - std::countl_zero(bits); }
TONDO_KERNEL int count_bits(std::uint32_t bits) { return std::popcount(bits); }
#endif

// Masks.

TONDO_KERNEL float select(bool mask, float yes, float no) { return mask ? yes : no; }
TONDO_KERNEL std::int32_t select(bool mask, std::int32_t yes, std::int32_t no) { return mask ? yes : no; }
TONDO_KERNEL bool as_mask(bool mask) { return mask; }
TONDO_KERNEL bool any(bool mask) { return mask; }
TONDO_KERNEL bool all(bool mask) { return mask; }

// Conversions.

TONDO_KERNEL float to_float(std::int32_t value) { return static_cast<float>(value); }
/// Towards zero.
TONDO_KERNEL std::int32_t to_int(float value) { return static_cast<std::int32_t>(value); }
TONDO_KERNEL std::int32_t round_to_int(float value) { return static_cast<std::int32_t>(std::lrint(value)); }
TONDO_KERNEL std::int32_t float_bits(float value) { return std::bit_cast<std::int32_t>(value); }
TONDO_KERNEL float float_from_bits(std::int32_t bits) { return std::bit_cast<float>(bits); }

// Arithmetic. If either argument of `min` or `max` is not a number, the result is the first.

TONDO_KERNEL float min(float a, float b) { return b < a ? b : a; }
TONDO_KERNEL float max(float a, float b) { return a < b ? b : a; }
TONDO_KERNEL std::int32_t min(std::int32_t a, std::int32_t b) { return b < a ? b : a; }
TONDO_KERNEL std::int32_t max(std::int32_t a, std::int32_t b) { return a < b ? b : a; }

/// Rounds the same way wherever it is inlined, which `a * b + c` need not.
TONDO_KERNEL float multiply_add(float a, float b, float c) {
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMAF)
    return fmaf(a, b, c);
#else
    return a * b + c;
#endif
}

/// To about 22 bits, for a positive, normal value.
TONDO_KERNEL float inverse_sqrt(float value) { return 1 / std::sqrt(value); }

}  // namespace tondo
