#pragma once

#include "tondo/image.hpp"

namespace tondo {

/// The factor that exposes a linear, premultiplied RGBA picture well. It is 1 for one that is black or empty.
float meter_exposure(const Image<float>& picture);

}  // namespace tondo
