#pragma once

#include "tondo/image.hpp"

namespace tondo {

/// `source` at another size, by a tent filter as wide as the larger of the two pixels. At its own size it is unchanged.
Image<float> resample(const Image<float>& source, Size size);

/// The same, but with the picture's shape kept: it is scaled to cover `size`, centred and cropped.
Image<float> resample_to_cover(const Image<float>& source, Size size);

}  // namespace tondo
