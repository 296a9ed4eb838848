#pragma once

// Two 16-bit fractions in each 32-bit lane, for twice the arithmetic an instruction. 32768 stands for 1.

#include "math/twins.hpp"

namespace tondo {

template <IntLane Int>
struct Pair {
    Int bits;

    TONDO_KERNEL static Pair of(Int low, Int high) { return {(low & 0xFFFF) | high << 16}; }
    // These three are for fractions that are not negative.
    TONDO_KERNEL static Pair both(Int fraction) { return {fraction | fraction << 16}; }
    TONDO_KERNEL Int low() const { return bits & 0xFFFF; }
    TONDO_KERNEL Int high() const { return bits >> 16; }
};

namespace detail {

template <class Operation>
TONDO_KERNEL Pair<std::int32_t> by_halves(Pair<std::int32_t> a, Pair<std::int32_t> b, const Operation& operation) {
    const auto low = [](Pair<std::int32_t> pair) { return std::int32_t{static_cast<std::int16_t>(pair.bits)}; };
    return Pair<std::int32_t>::of(operation(low(a), low(b)), operation(a.high(), b.high()));
}

TONDO_KERNEL std::int32_t multiply_fractions(std::int32_t a, std::int32_t b) { return (a * b + 0x4000) >> 15; }

#if TONDO_HAS_VECTORS
using Shorts = xsimd::batch<std::int16_t>;

template <class Half = std::int16_t, class Operation>
TONDO_KERNEL Pair<Ints> by_halves(Pair<Ints> a, Pair<Ints> b, const Operation& operation) {
    const xsimd::batch<Half> halves = operation(xsimd::bitwise_cast<Half>(a.bits), xsimd::bitwise_cast<Half>(b.bits));
    return {xsimd::bitwise_cast<std::int32_t>(halves)};
}

template <class Half = std::int16_t, class Operation>
TONDO_KERNEL Pair<TwinInts> by_halves(const Pair<TwinInts>& a, const Pair<TwinInts>& b, const Operation& operation) {
    return {{by_halves<Half>(Pair<Ints>{a.bits.first}, Pair<Ints>{b.bits.first}, operation).bits,
             by_halves<Half>(Pair<Ints>{a.bits.second}, Pair<Ints>{b.bits.second}, operation).bits}};
}

TONDO_KERNEL Shorts multiply_fractions(Shorts a, Shorts b) {
#if XSIMD_WITH_AVX512BW
    return _mm512_mulhrs_epi16(a, b);
#elif XSIMD_WITH_AVX2
    return _mm256_mulhrs_epi16(a, b);
#elif XSIMD_WITH_SSSE3 && !XSIMD_WITH_AVX
    return _mm_mulhrs_epi16(a, b);
#else
    const auto [a_first, a_second] = xsimd::widen(a);
    const auto [b_first, b_second] = xsimd::widen(b);
    std::array<std::int16_t, Shorts::size> products;
    ((a_first * b_first + 0x4000) >> 15).store_unaligned(products.data());
    ((a_second * b_second + 0x4000) >> 15).store_unaligned(products.data() + lane_count);
    return Shorts::load_unaligned(products.data());
#endif
}

#endif

}  // namespace detail

template <IntLane Int>
TONDO_KERNEL Pair<Int> operator+(Pair<Int> a, Pair<Int> b) {
    return detail::by_halves(a, b, [](auto x, auto y) { return x + y; });
}

template <IntLane Int>
TONDO_KERNEL Pair<Int> operator-(Pair<Int> a, Pair<Int> b) {
    return detail::by_halves(a, b, [](auto x, auto y) { return x - y; });
}

/// Rounded to nearest.
template <IntLane Int>
TONDO_KERNEL Pair<Int> operator*(Pair<Int> a, Pair<Int> b) {
    return detail::by_halves(a, b, [](auto x, auto y) { return detail::multiply_fractions(x, y); });
}

/// How far `a` is above `b`, or zero. Neither may be negative.
TONDO_KERNEL Pair<std::int32_t> excess(Pair<std::int32_t> a, Pair<std::int32_t> b) {
    return detail::by_halves(a, b, [](std::int32_t x, std::int32_t y) { return max(x - y, 0); });
}
#if TONDO_HAS_VECTORS
template <IntLane Int>
TONDO_KERNEL Pair<Int> excess(Pair<Int> a, Pair<Int> b) {
    return detail::by_halves<std::uint16_t>(a, b, [](auto x, auto y) { return xsimd::ssub(x, y); });
}

#endif

}  // namespace tondo
