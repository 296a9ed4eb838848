#pragma once

// Well-spread random numbers: the first two dimensions of Sobol's sequence, Owen-scrambled by a hash, and shuffled anew
// for each use so that uses are independent (Burley 2020).

#include "math/twins.hpp"

namespace tondo {

TONDO_KERNEL std::uint32_t as_unsigned(std::int32_t value) { return static_cast<std::uint32_t>(value); }
TONDO_KERNEL std::int32_t as_signed(std::uint32_t value) { return static_cast<std::int32_t>(value); }
#if TONDO_HAS_VECTORS
TONDO_KERNEL xsimd::batch<std::uint32_t> as_unsigned(Ints value) { return xsimd::bitwise_cast<std::uint32_t>(value); }
TONDO_KERNEL Ints as_signed(xsimd::batch<std::uint32_t> value) { return xsimd::bitwise_cast<std::int32_t>(value); }
TONDO_FOR_TWINS(as_unsigned)
TONDO_FOR_TWINS(as_signed)

#endif

namespace detail {

template <class Bits>
TONDO_KERNEL Bits avalanche(Bits bits) {
    bits = (bits ^ bits >> 16) * 0x21F0AAADU;
    bits = (bits ^ bits >> 15) * 0x735A2D97U;
    return bits ^ bits >> 15;
}

template <class Bits>
TONDO_KERNEL Bits reversed(Bits bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    const auto swap = [&](int width, std::uint32_t low) { bits = (bits >> width & low) | (bits & low) << width; };
    swap(1, 0x55555555U);
    swap(2, 0x33333333U);
    swap(4, 0x0F0F0F0FU);
    swap(8, 0x00FF00FFU);
    return bits >> 16 | bits << 16;
#endif
}

/// Flips each bit by a hash of those below it (Laine and Karras 2011, with Vegdahl's constants).
template <class Bits>
TONDO_KERNEL Bits nested_scramble(Bits bits, Bits seed) {
    bits = ((bits ^ bits * 0x3D20ADEAU) + seed) * (seed >> 16 | 1U);
    bits = bits ^ bits * 0x05526C56U;
    return bits ^ bits * 0x53A22864U;
}

/// Multiplies by Pascal's triangle modulo 2, which generates Sobol's second dimension.
template <class Bits>
TONDO_KERNEL Bits times_pascal(Bits bits) {
    const auto fold = [&](int width, std::uint32_t low) { bits = bits ^ (bits >> width & low); };
    fold(1, 0x55555555U);
    fold(2, 0x33333333U);
    fold(4, 0x0F0F0F0FU);
    fold(8, 0x00FF00FFU);
    return bits ^ bits >> 16;
}

template <class Bits>
TONDO_KERNEL auto top_fraction(Bits bits) {
    return to_float(as_signed(bits >> 8)) * 0x1p-24F;
}

}  // namespace detail

template <IntLane Int>
TONDO_KERNEL Int hash(Int seed, Like<Int> salt) {
    return as_signed(detail::avalanche(as_unsigned(seed) + as_unsigned(salt) * 0x9E3779B9U));
}

/// One sample's place in a pixel's sequence.
template <Lane Float>
struct Sequence {
    using Int = IntOf<Float>;
    Int seed;
    Int reversed_index;

    TONDO_KERNEL static Sequence at(Int seed, Int index) {
        return {seed, as_signed(detail::reversed(as_unsigned(index)))};
    }

    /// Two numbers in [0, 1). For one `use`, the first 2^k indices stratify the square.
    TONDO_KERNEL Vec2<Float> pair(Int use) const {
        using namespace detail;
        const auto key = as_unsigned(hash(seed, use));
        const auto index = reversed(nested_scramble(as_unsigned(reversed_index), key));
        const auto x_key = avalanche(key);
        return {top_fraction(reversed(nested_scramble(index, x_key))),
                top_fraction(reversed(nested_scramble(times_pascal(index), avalanche(x_key + 1U))))};
    }
};

/// Independent numbers in [0, 1), for work that needs more of them than is worth stratifying.
template <Lane Float>
struct RandomStream {
    IntOf<Float> seed;
    int count = 0;

    TONDO_KERNEL Float next() { return detail::top_fraction(as_unsigned(hash(seed, ++count))); }
};

}  // namespace tondo
