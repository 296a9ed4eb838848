#pragma once

// From scene radiance to what a display shows, both in linear Rec. 709.

#include "math/vectors.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// Khronos PBR Neutral.
template <Lane Float>
TONDO_KERNEL Vec3<Float> neutral_curve(const Vec3<Float>& radiance) {
    constexpr float knee = 0.8F - 0.04F;
    constexpr float headroom = 1 - knee;
    constexpr float desaturation = 0.15F;

    const Float darkest = min(smallest(radiance), 0.08F);
    const Vec3<Float> color = radiance - (darkest - 6.25F * square(darkest));
    const Float peak = largest(color);
    const auto is_bright = peak > knee;
    if (!any(is_bright)) return color;

    const Float new_peak = 1 - square(headroom) / (peak + (headroom - knee));
    const Float kept = 1 / (desaturation * (peak - new_peak) + 1);
    return select(is_bright, color * (kept * new_peak / peak) + (1 - kept) * new_peak, color);
}

namespace detail {

template <Lane Float>
TONDO_KERNEL Vec3<Float> multiply_rows(const Vec3<Vec3f>& rows, const Vec3<Float>& color) {
    return each(rows, [&](const Vec3f& row) { return dot(spread<Float>(row), color); });
}

}  // namespace detail

/// Stephen Hill's fit of the ACES rendering and output transforms, after a gain of 1 / 0.6.
template <Lane Float>
TONDO_KERNEL Vec3<Float> aces_curve(const Vec3<Float>& radiance) {
    constexpr Vec3<Vec3f> into{
        {0.59719F, 0.35458F, 0.04823F}, {0.07600F, 0.90834F, 0.01566F}, {0.02840F, 0.13383F, 0.83777F}};
    constexpr Vec3<Vec3f> out_of{
        {1.60475F, -0.53108F, -0.07367F}, {-0.10208F, 1.10813F, -0.00605F}, {-0.00327F, -0.07276F, 1.07602F}};
    const auto fit = [](Float x) {
        return (x * (x + 0.0245786F) - 0.000090537F) / (x * (0.983729F * x + 0.4329510F) + 0.238081F);
    };
    return detail::multiply_rows(out_of, each(detail::multiply_rows(into, radiance * Float(1 / 0.6F)), fit));
}

/// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid.
template <Lane Float>
TONDO_KERNEL Vec3<Float> agx_curve(const Vec3<Float>& radiance) {
    constexpr Vec3<Vec3f> inset{{0.8424791F, 0.0784336F, 0.0792237F},
                                {0.0423282F, 0.8784686F, 0.0791661F},
                                {0.0423757F, 0.0784336F, 0.8791430F}};
    constexpr Vec3<Vec3f> outset{{1.1968790F, -0.0980209F, -0.0990297F},
                                 {-0.0528969F, 1.1519031F, -0.0989612F},
                                 {-0.0529716F, -0.0980435F, 1.1510737F}};
    constexpr float darkest_stop = -12.47393F;
    constexpr float brightest_stop = 4.026069F;
    const auto sigmoid = [](Float linear) {
        const Float x = saturate((log2(max(Float(1e-10F), linear)) - darkest_stop) / (brightest_stop - darkest_stop));
        return (((((15.5F * x - 40.14F) * x + 31.96F) * x - 6.868F) * x + 0.4298F) * x + 0.1191F) * x - 0.00232F;
    };
    const auto display_gamma = [](Float encoded) { return exp2(2.2F * log2(max(Float(1e-10F), encoded))); };
    return each(detail::multiply_rows(outset, each(detail::multiply_rows(inset, radiance), sigmoid)), display_gamma);
}

/// The result is between 0 and 1.
template <Lane Float>
TONDO_KERNEL Vec3<Float> apply_tone_curve(ToneCurve curve, const Vec3<Float>& radiance) {
    const auto curved = [&]() __attribute__((always_inline)) {
        switch (curve) {
            case ToneCurve::neutral:
                return neutral_curve(radiance);
            case ToneCurve::aces:
                return aces_curve(radiance);
            case ToneCurve::agx:
                return agx_curve(radiance);
            case ToneCurve::reinhard:
                return radiance / (radiance + Float(1));
            case ToneCurve::none:
                break;
        }
        return radiance;
    };
    return each(curved(), saturate<Float>);
}

}  // namespace tondo
