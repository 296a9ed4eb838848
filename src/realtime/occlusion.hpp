#pragma once

// Ambient occlusion from the horizons that a picture's depths show.

#include "realtime/depth_picture.hpp"

namespace tondo {

class ScreenOcclusion {
public:
    /// Draws the view's depths, at half its size if it is large.
    ScreenOcclusion(const PreparedScene& scene, const View& view, DepthPainter& painter);

    /// The share of the sky, weighted by the cosine, that is open to a point of the view's shading space.
    TwinFloats at(const Vec3<TwinFloats>& position) const;

private:
    View view_;
    Affine projection_;
    Image<float> texels_;  ///< The open share and the depth.
};

/// The open share as a surface of this albedo feels it, given what its surroundings reflect (Jimenez et al. 2016).
template <Lane Float>
TONDO_KERNEL Float with_bounces(Float open, Float albedo) {
    const Float cubic =
        ((2.0404F * albedo - 0.3324F) * open + (0.6417F - 4.7951F * albedo)) * open + (2.7552F * albedo + 0.6903F);
    return clamp(cubic * open, open, 1);
}

/// The same for a glossy lobe. A narrow one that points out of a hollow loses less, and one that grazes loses more.
template <Lane Float>
TONDO_KERNEL Float in_gloss(Float open, Float cos_eye, Float roughness) {
    return mix(saturate(open + (1 - open) * open * (2 * cos_eye - 0.5F)), open, roughness);
}

}  // namespace tondo
