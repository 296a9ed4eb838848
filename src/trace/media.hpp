#pragma once

// The volumes that a path is in. Where they overlap, the one that it entered last counts.

#include "shading/light_tree.hpp"
#include "trace/trace_data.hpp"

namespace tondo {

template <Lane Float>
struct MediumStack {
    using Int = IntOf<Float>;
    /// The last one entered is first; then air. A fifth pushes the outermost out.
    std::array<Int, 4> media{0, 0, 0, 0};

    TONDO_KERNEL MediumStack after_entering(Int medium) const { return {{medium, media[0], media[1], media[2]}}; }

    TONDO_KERNEL MediumStack after_leaving(Int medium) const {
        MediumStack rest;
        MaskOf<Float> is_found(false);
        for (std::size_t depth = 0; depth < media.size(); ++depth) {
            is_found = is_found || as_mask(media[depth] == medium);
            rest.media[depth] = select(is_found, depth + 1 < media.size() ? media[depth + 1] : Int(0), media[depth]);
        }
        return rest;
    }

    TONDO_KERNEL MaskOf<Float> holds(Int medium) const {
        return as_mask(media[0] == medium || media[1] == medium || media[2] == medium || media[3] == medium);
    }

    TONDO_KERNEL static MediumStack either(MaskOf<Float> mask, const MediumStack& yes, const MediumStack& no) {
        MediumStack chosen;
        for (std::size_t depth = 0; depth < chosen.media.size(); ++depth)
            chosen.media[depth] = select(mask, yes.media[depth], no.media[depth]);
        return chosen;
    }
};

/// What is left of light after `distance` in a medium, by the law of Beer and Lambert.
template <Lane Float>
TONDO_SHARED Vec3<Float> attenuation(const TraceData& scene, const IntOf<Float>& medium, const Float& distance) {
    if (all(medium == 0)) return {1, 1, 1};
    return each(fetch<Medium, Float>(scene.media, medium).absorption * -distance, exponential<Float>);
}

/// A path meets the boundary of `medium`, whose index for its wavelength is `ior`.
template <Lane Float>
struct Crossing {
    MediumStack<Float> beyond;
    Float eta;

    TONDO_KERNEL static Crossing of(const TraceData& scene, const MediumStack<Float>& here, IntOf<Float> medium,
                                    Float ior, MaskOf<Float> enters) {
        const auto ior_in = [&](const MediumStack<Float>& stack) {
            return select(as_mask(stack.media[0] == medium), ior,
                          fetch<Medium, Float>(scene.media, stack.media[0]).ior);
        };
        const auto beyond = MediumStack<Float>::either(enters, here.after_entering(medium), here.after_leaving(medium));
        // A path that leaves what it never entered started inside it.
        return {beyond, ior_in(beyond) / select(enters || here.holds(medium), ior_in(here), ior)};
    }
};

// Dispersion gives a path one wavelength. `band` runs from 0 for blue to 1 for red.

/// By Cauchy's equation, as KHR_materials_dispersion gives it.
template <Lane Float>
TONDO_KERNEL Float dispersed_ior(Float ior, Float dispersion, Float band) {
    const Float nanometres = mix(Float(430), Float(650), band);
    return max(Float(1), ior + (ior - 1) * dispersion * (1.F / 20) * (523655 / square(nanometres) - 1.5168F));
}

/// The mean over all bands is white.
template <Lane Float>
TONDO_KERNEL Vec3<Float> band_color(Float band) {
    const Float red = saturate(3 * band - 1.5F);
    const Float blue = saturate(1.5F - 3 * band);
    return Vec3<Float>{red, 1 - red - blue, blue} * Float(3);
}

}  // namespace tondo
