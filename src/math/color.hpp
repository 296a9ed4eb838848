#pragma once

#include "math/lane_memory.hpp"
#include "math/pairs.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// Of linear Rec. 709 primaries.
template <Lane Float>
TONDO_KERNEL Float luminance(const Vec3<Float>& rgb) {
    return rgb.x * 0.2126F + rgb.y * 0.7152F + rgb.z * 0.0722F;
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> xyz_from_rgb(const Vec3<Float>& rgb) {
    return {rgb.x * 0.4124F + rgb.y * 0.3576F + rgb.z * 0.1805F, luminance(rgb),
            rgb.x * 0.0193F + rgb.y * 0.1192F + rgb.z * 0.9505F};
}

template <Lane Float>
TONDO_KERNEL Vec3<Float> rgb_from_xyz(const Vec3<Float>& xyz) {
    return {xyz.x * 3.2406F - xyz.y * 1.5372F - xyz.z * 0.4986F, xyz.y * 1.8758F - xyz.x * 0.9689F + xyz.z * 0.0415F,
            xyz.x * 0.0557F - xyz.y * 0.2040F + xyz.z * 1.0570F};
}

template <Lane Float>
TONDO_KERNEL Float mean_of(const Vec3<Float>& color) {
    return (color.x + color.y + color.z) * (1.F / 3);
}

/// The sRGB level, 0 to 255, nearest to a linear value. The curve is within 0.03 of a level.
template <Lane Float>
TONDO_KERNEL IntOf<Float> srgb_level(Float linear) {
    // x^(1/2.4) is the product of that power of x's exponent and of its mantissa. Entry i is 255 * 1.055 *
    // 2^((i-15)/2.4).
    static constexpr SmallTable<float> exponent_powers{3.534721F, 4.718287F, 6.298157F, 8.407031F, 11.22204F, 14.97963F,
                                                       19.9954F,  26.69066F, 35.62776F, 47.55735F, 63.48145F, 84.73757F,
                                                       113.1111F, 150.9852F, 201.541F,  269.025F};
    const Float x = saturate(linear);
    const auto bits = float_bits(x);
    const Float mantissa = float_from_bits((bits & 0x007FFFFF) | 0x3F800000);
    const Float mantissa_power = ((0.0247881F * mantissa - 0.1780605F) * mantissa + 0.6955290F) * mantissa + 0.4578169F;
    const Float curve = look_up(exponent_powers, (bits >> 23) & 15) * mantissa_power - 255 * 0.055F;
    return round_to_int(select(x > 0.0031308F, curve, x * (255 * 12.92F)));
}

/// The 8-bit level nearest to a fraction.
template <Lane Float>
TONDO_KERNEL IntOf<Float> linear_level(Float fraction) {
    return round_to_int(saturate(fraction) * 255);
}

template <IntLane Int>
TONDO_KERNEL Int pack_bytes(Int first, Int second, Int third, Int fourth) {
    return first | second << 8 | third << 16 | fourth << 24;
}

/// Four 8-bit channels, widened for arithmetic in 16 bits.
template <IntLane Int>
struct WideChannels {
    /// What the level 255 becomes.
    static constexpr int one = 255 << 7;

    Pair<Int> even;  ///< Red and blue.
    Pair<Int> odd;   ///< Green and alpha.

    TONDO_KERNEL static WideChannels from_linear(Int bytes) {
        constexpr int fields = one | one << 16;
        return {{bytes << 7 & fields}, {bytes >> 1 & fields}};
    }

    /// Decodes red, green and blue, to within 0.1 of a level, as a line and a quartic that sets in above the knee.
    TONDO_KERNEL static WideChannels from_srgb(Int bytes) {
        const auto decode = [](Pair<Int> encoded, bool high_is_alpha) {
            const auto constant = [&](int color, int alpha) {
                return Pair<Int>{Pair<std::int32_t>::of(color, high_is_alpha ? alpha : color).bits};
            };
            const Pair<Int> above = excess(encoded, constant(1343, one));
            const Pair<Int> above2 = above * above;
            // The factor of `above2` passes 1, which a fraction cannot hold, so this is the factor less 1.
            const Pair<Int> rise = (constant(-3671, 0) * above + constant(16536, 0)) * above + constant(-12200, 0);
            return encoded * constant(2536, 32767) + above2 + above2 * rise;
        };
        const WideChannels encoded = from_linear(bytes);
        return {decode(encoded.even, false), decode(encoded.odd, true)};
    }

    TONDO_KERNEL auto fractions() const {
        const auto fraction = [](Int channel) { return to_float(channel) * (1.F / one); };
        return Vec4<decltype(fraction(0))>{fraction(even.low()), fraction(odd.low()), fraction(even.high()),
                                           fraction(odd.high())};
    }
};

template <IntLane Int>
TONDO_KERNEL WideChannels<Int> mix(const WideChannels<Int>& from, const WideChannels<Int>& to,
                                   const Pair<Int>& weight) {
    return {mix(from.even, to.even, weight), mix(from.odd, to.odd, weight)};
}

}  // namespace tondo
