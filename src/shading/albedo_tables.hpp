#pragma once

// What each lobe sends back in a white furnace, which is what energy conservation and prefiltered light need.

#include <array>

#include "math/color.hpp"
#include "shading/features.hpp"

namespace tondo {

/// Two fractions, by the eye's cosine and by roughness. A cell holds its four corners, so that one load fetches them.
struct AlbedoTable {
    static constexpr int side = 32;
    std::array<std::array<Pair<std::int32_t>, 4>, std::size_t{side} * side> cells;

    /// Reads the table that stands `skip` places after this one.
    template <Lane Float>
    TONDO_KERNEL Vec2<Float> at(Float cos_eye, Float roughness, IntOf<Float> skip = 0) const {
        using Int = IntOf<Float>;
        const auto fixed = [](Float fraction) { return to_int(saturate(fraction) * ((side << 15) - 1)); };
        const Int x = fixed(cos_eye);
        const Int y = fixed(roughness);
        const Vec4<Int> corners = Gather<Int>(((skip * side + (y >> 15)) * side + (x >> 15)) * 4).ints(this);
        const auto across = Pair<Int>::both(x & 32767);
        const Pair<Int> albedo =
            mix(mix(Pair<Int>{corners.x}, Pair<Int>{corners.y}, across),
                mix(Pair<Int>{corners.z}, Pair<Int>{corners.w}, across), Pair<Int>::both(y & 32767));
        return {to_float(albedo.low()) * (1.F / 32767), to_float(albedo.high()) * (1.F / 32767)};
    }
};

/// A GGX lobe reflects `normal` times its Fresnel factor at normal incidence plus `grazing` times that at grazing
/// incidence (Karis 2013).
template <Lane Float>
struct LobeAlbedo {
    Float normal, grazing;

    /// The light that scatters more than once, for each unit that scatters once.
    TONDO_KERNEL Float lost() const { return 1 / (normal + grazing) - 1; }
};

struct AlbedoTables {
    static constexpr int glass_slices = 12;
    /// (eta - 1) / (eta + 1) at the last slice.
    static constexpr float glass_contrast = 0.5F;
    /// Sheen's albedo passes 1 at grazing angles, and is stored divided by this.
    static constexpr float sheen_scale = 4;

    const AlbedoTable* ggx_table = nullptr;
    const AlbedoTable* sheen_table = nullptr;
    const AlbedoTable* glass_tables = nullptr;  ///< Each holds the two ends of a range of eta.

    /// Each is worked out when it is first asked for.
    static AlbedoTables for_features(Features features);

    template <Lane Float>
    TONDO_KERNEL LobeAlbedo<Float> ggx(Float cos_eye, Float roughness) const {
        const Vec2<Float> both = ggx_table->at(cos_eye, roughness);
        return {both.x, both.y};
    }

    template <Lane Float>
    TONDO_KERNEL Float sheen(Float cos_eye, Float roughness) const {
        return sheen_table->at(sqrt(cos_eye), roughness).x * sheen_scale;
    }

    /// Reflected and refracted together.
    template <Lane Float>
    TONDO_KERNEL Float glass(Float cos_eye, Float roughness, Float eta) const {
        const Float contrast = (eta - 1) / (eta + 1) / glass_contrast;
        const Float place = clamp(0.5F + 0.5F * copysign(sqrt(abs(contrast)), contrast), 0, 0.9999F) * glass_slices;
        const Vec2<Float> ends = glass_tables->at(cos_eye, roughness, to_int(place));
        return mix(ends.x, ends.y, place - floor(place));
    }
};

}  // namespace tondo
