#pragma once

#include "realtime/depth_picture.hpp"

namespace tondo {

/// Faces that are more than 35 degrees apart meet in a crease.
inline constexpr float cos_crease = 0.82F;

/// Inks the silhouettes and creases of the view into `picture`, which is premultiplied RGBA, `width` pixels wide.
void draw_outlines(const PreparedScene& scene, const View& view, float width, DepthPainter& painter,
                   Image<float>& picture);

}  // namespace tondo
