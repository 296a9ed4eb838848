#pragma once

#include "tondo/image.hpp"

namespace tondo {

/// The built-in environment, as an equirectangular RGB picture: white soft boxes in a grey room.
Image<float> studio_panorama();

}  // namespace tondo
