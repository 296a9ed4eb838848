#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// Coordinates in a format that measures v up from the bottom of the image, as all but glTF do.
inline Vec2f uv_from_bottom(double u, double v) { return convert<float>(Vec2d{u, 1 - v}); }

/// Scales and then moves coordinates that were measured from the bottom.
inline void place_from_bottom(Texture& texture, const Vec2f& scale, const Vec2f& offset) {
    texture.scale = scale;
    texture.offset = {offset.x, 1 - scale.y - offset.y};
}

}  // namespace tondo
