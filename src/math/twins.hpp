#pragma once

// Two vectors that go through a kernel side by side. Shading is one long chain of dependent steps, too long for the
// processor to start on the next vector while it waits; a twin fills each wait with the other half's work.

#include "math/lanes.hpp"

namespace tondo {

#if TONDO_HAS_VECTORS
template <class Half>
struct Twin {
    Half first, second;

    Twin() = default;
    TONDO_KERNEL Twin(Half first_half, Half second_half) : first(first_half), second(second_half) {}
    template <class Scalar>
        requires std::is_arithmetic_v<Scalar>
    TONDO_KERNEL Twin(Scalar value) : first(static_cast<Half::value_type>(value)), second(first) {}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TONDO_TWIN_OPERATOR(op)                                                              \
    TONDO_ALWAYS_INLINE friend auto operator op(const Twin& a, const Twin& b) {              \
        return Twin<decltype(a.first op b.first)>(a.first op b.first, a.second op b.second); \
    }
#define TONDO_TWIN_ARITHMETIC(op) \
    TONDO_TWIN_OPERATOR(op)       \
    TONDO_ALWAYS_INLINE friend Twin& operator op## = (Twin & a, const Twin& b) { return a = a op b; }
    // clang-format off
    TONDO_TWIN_ARITHMETIC(+) TONDO_TWIN_ARITHMETIC(-) TONDO_TWIN_ARITHMETIC(*) TONDO_TWIN_ARITHMETIC(/)
    TONDO_TWIN_ARITHMETIC(&) TONDO_TWIN_ARITHMETIC(|) TONDO_TWIN_ARITHMETIC(^)
    TONDO_TWIN_OPERATOR(<) TONDO_TWIN_OPERATOR(<=) TONDO_TWIN_OPERATOR(>) TONDO_TWIN_OPERATOR(>=)
    TONDO_TWIN_OPERATOR(==) TONDO_TWIN_OPERATOR(!=) TONDO_TWIN_OPERATOR(&&) TONDO_TWIN_OPERATOR(||)
    TONDO_TWIN_OPERATOR(<<) TONDO_TWIN_OPERATOR(>>)
    // clang-format on
#undef TONDO_TWIN_ARITHMETIC
#undef TONDO_TWIN_OPERATOR
        // NOLINTEND(bugprone-macro-parentheses)

        TONDO_KERNEL Twin operator-() const {
        return {-first, -second};
    }
    TONDO_KERNEL Twin operator!() const { return {!first, !second}; }
    TONDO_ALWAYS_INLINE friend Twin operator<<(const Twin& a, int bits) { return {a.first << bits, a.second << bits}; }
    TONDO_ALWAYS_INLINE friend Twin operator>>(const Twin& a, int bits) { return {a.first >> bits, a.second >> bits}; }
};

using TwinMask = Twin<Mask>;

inline constexpr int twin_lane_count = 2 * lane_count;

/// Lets `function` take twins, given that it takes vectors. Arguments after the first may be constants.
#define TONDO_FOR_TWINS(function)                                                                                    \
    template <class Half, class... Others>                                                                           \
    TONDO_KERNEL auto function(const Twin<Half>& twin, const Others&... others) {                                    \
        return Twin<decltype(function(twin.first, Twin<Half>(others).first...))>(                                    \
            function(twin.first, Twin<Half>(others).first...), function(twin.second, Twin<Half>(others).second...)); \
    }

// clang-format off
TONDO_FOR_TWINS(as_mask) TONDO_FOR_TWINS(to_float) TONDO_FOR_TWINS(to_int) TONDO_FOR_TWINS(round_to_int)
TONDO_FOR_TWINS(float_bits) TONDO_FOR_TWINS(float_from_bits) TONDO_FOR_TWINS(min) TONDO_FOR_TWINS(max)
TONDO_FOR_TWINS(abs) TONDO_FOR_TWINS(atan2) TONDO_FOR_TWINS(copysign) TONDO_FOR_TWINS(cos) TONDO_FOR_TWINS(exp2)
TONDO_FOR_TWINS(floor) TONDO_FOR_TWINS(log2) TONDO_FOR_TWINS(sin) TONDO_FOR_TWINS(sqrt)
TONDO_FOR_TWINS(multiply_add) TONDO_FOR_TWINS(inverse_sqrt)
    // clang-format on

    TONDO_KERNEL TwinFloats select(const TwinMask& mask, const TwinFloats& yes, const TwinFloats& no) {
    return {select(mask.first, yes.first, no.first), select(mask.second, yes.second, no.second)};
}
TONDO_KERNEL TwinInts select(const TwinMask& mask, const TwinInts& yes, const TwinInts& no) {
    return {select(mask.first, yes.first, no.first), select(mask.second, yes.second, no.second)};
}

template <class Half>
TONDO_KERNEL bool any(const Twin<Half>& mask) {
    return any(mask.first || mask.second);
}
template <class Half>
TONDO_KERNEL bool all(const Twin<Half>& mask) {
    return all(mask.first && mask.second);
}
template <class Half>
TONDO_KERNEL LaneBits bits_of(const Twin<Half>& mask) {
    return bits_of(mask.first) | bits_of(mask.second) << lane_count;
}

TONDO_KERNEL TwinInts twin_lane_indices() { return {lane_indices(), lane_indices() + lane_count}; }
TONDO_KERNEL TwinMask first_twin_lanes(int count) { return as_mask(twin_lane_indices() < count); }

#endif

}  // namespace tondo
