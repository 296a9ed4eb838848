#pragma once

// Separable blurs of RGBA pictures. Their weights sum to 1, and the outermost pixels continue beyond the edges.

#include "tondo/image.hpp"

namespace tondo {

/// The mean of a square of 2 `radius` + 1 pixels a side. The time does not depend on the radius.
void box_blur(Image<float>& picture, int radius);

/// Out to `radius` pixels, which are three standard deviations.
void gaussian_blur(Image<float>& picture, int radius);

}  // namespace tondo
