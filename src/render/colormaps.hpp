#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// One row of RGBA, from the low end to the high. Colours between those that are given are mixed in sRGB.
Image<std::uint8_t> colormap_row(const ColormapChoice& choice);

}  // namespace tondo
