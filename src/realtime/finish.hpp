#pragma once

// From a tile's shaded layers to its pixels: blending, the mean over samples, background, tone curve and 8 bits.

#include "realtime/ground.hpp"
#include "realtime/layers.hpp"
#include "tondo/frame.hpp"

namespace tondo {

/// What shows where the scene does not. With none of these, it is transparent.
struct Backdrop {
    /// This one is light, and is exposed and tone-mapped with the scene.
    bool is_environment = false;
    /// These come out exactly. The photograph is linear RGB, of the picture's size.
    std::optional<Vec3f> color;
    const Image<float>* photograph = nullptr;
};

struct Finish {
    float exposure = 1;  ///< A factor.
    ToneCurve tone_curve = ToneCurve::none;
    Backdrop backdrop;
    std::optional<Ground::Seen> ground;
};

/// Writes the tile into `Frame::color` and `Frame::linear`, unless they are empty.
void finish_tile(const SceneView& seen, const Tile& tile, const Layers& layers, const Finish& finish, Frame& frame);

/// The same for a whole picture that is already blended. `color` is premultiplied RGBA. `sky`, unless it is empty, is
/// the RGB that the environment adds where it shows.
void finish_picture(const SceneView& seen, const Image<float>& color, const Image<float>& sky, const Finish& finish,
                    Frame& frame);

}  // namespace tondo
