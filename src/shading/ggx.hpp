#pragma once

// The Trowbridge-Reitz microfacet lobe (Walter et al. 2007). `alpha` is roughness squared.

#include "math/angles.hpp"
#include "math/color.hpp"

namespace tondo {

/// The lobe's reflectance with a Fresnel factor of 1: the density of normals times height-correlated Smith masking
/// (Heitz 2014), over four times both cosines.
template <Lane Float>
TONDO_KERNEL Float ggx_reflectance(Float cos_eye, Float cos_light, Float cos_half, Float alpha) {
    const Float alpha2 = square(alpha);
    const auto masking = [&](Float cosine) { return sqrt(mix(alpha2, Float(1), square(cosine))); };
    const Float spread = alpha2 * square(cos_half) + max(Float(0), 1 - square(cos_half));
    return alpha2 / (2 * pi * square(spread) * (cos_light * masking(cos_eye) + cos_eye * masking(cos_light)));
}

/// Schlick's share of the way from a surface's reflectance at normal incidence to that at grazing incidence.
template <Lane Float>
TONDO_KERNEL Float grazing_weight(Float cosine) {
    return square(square(1 - cosine)) * (1 - cosine);
}

/// The light that the lobe reflects in a white furnace is `normal` times its reflectance at normal incidence plus
/// `grazing` times that at grazing incidence (Karis 2013).
template <Lane Float>
struct LobeAlbedo {
    Float normal, grazing;
};

/// `LobeAlbedo` by the eye's cosine and by roughness. A cell holds its four corners, so that one load fetches them.
struct GgxAlbedoTable {
    static constexpr int side = 32;
    std::array<std::array<Pair<std::int32_t>, 4>, std::size_t{side} * side> cells;

    static const GgxAlbedoTable& shared();

    template <Lane Float>
    TONDO_KERNEL LobeAlbedo<Float> at(Float cos_eye, Float roughness) const {
        using Int = IntOf<Float>;
        const auto fixed = [](Float fraction) { return to_int(saturate(fraction) * ((side << 15) - 1)); };
        const Int x = fixed(cos_eye);
        const Int y = fixed(roughness);
        const Vec4<Int> corners = Gather<Int>(((y >> 15) * side + (x >> 15)) * 4).ints(cells.data());
        const auto across = Pair<Int>::both(x & 32767);
        const Pair<Int> albedo =
            mix(mix(Pair<Int>{corners.x}, Pair<Int>{corners.y}, across),
                mix(Pair<Int>{corners.z}, Pair<Int>{corners.w}, across), Pair<Int>::both(y & 32767));
        return {to_float(albedo.low()) * (1.F / 32767), to_float(albedo.high()) * (1.F / 32767)};
    }
};

}  // namespace tondo
