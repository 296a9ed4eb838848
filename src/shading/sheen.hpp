#pragma once

// The lobe of cloth's fibres (Conty Estevez and Kulla 2017).

#include "math/angles.hpp"
#include "math/vectors.hpp"

namespace tondo {

/// Of a white sheen, times the light's cosine.
template <Lane Float>
TONDO_SHARED_RARE Float sheen_reflectance(Float cos_eye, Float cos_light, Float cos_half, Float roughness) {
    const Float alpha = square(max(roughness, 0.1F));
    const Float fibres = (2 + 1 / alpha) / (2 * pi) * power(1 - square(cos_half), 0.5F / alpha);

    // The paper's fit of the logarithm of Smith's Lambda, between its roughest and its smoothest coefficients.
    const auto between = [smoothness = square(1 - alpha)](float rough, float smooth) {
        return mix(Float(rough), Float(smooth), smoothness);
    };
    const auto fit = [&](Float x) {
        return between(21.5473F, 25.3245F) / (1 + between(3.82987F, 3.32435F) * power(x, between(0.19823F, 0.16801F))) +
               between(-1.97760F, -1.27393F) * x + between(-4.32054F, -4.85967F);
    };
    const Float middle = fit(0.5F);
    const auto lambda = [&](Float cosine) {
        const Float value = fit(min(cosine, 1 - cosine));
        return exponential(select(cosine < 0.5F, value, 2 * middle - value));
    };
    return select(cos_light > 0, fibres / (4 * cos_eye * (1 + lambda(cos_eye) + lambda(cos_light))), Float(0));
}

#if TONDO_HAS_VECTORS
extern template TwinFloats sheen_reflectance(TwinFloats, TwinFloats, TwinFloats, TwinFloats);
#endif

}  // namespace tondo
