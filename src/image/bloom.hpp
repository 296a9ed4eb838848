#pragma once

// The glow around bright things. Pictures are linear, premultiplied RGBA.

#include "tondo/image.hpp"

namespace tondo {

/// Each pixel's colour, scaled down to the part by which its brightest channel is above `threshold`.
void keep_bright(const Image<float>& picture, float threshold, Image<float>& bright);

/// Adds `strength` times the bright part, blurred at widths from a few pixels to a quarter of the picture. Where the
/// picture is transparent, the glow brings its own alpha.
void add_bloom(Image<float>& picture, float threshold, float strength);

}  // namespace tondo
