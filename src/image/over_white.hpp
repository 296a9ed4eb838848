#pragma once

#include <span>

#include "tondo/image.hpp"

namespace tondo {

/// Makes RGBA opaque by blending its sRGB codes, as a viewer does with a PNG on a white page.
void lay_over_white(std::span<std::uint8_t> rgba);

inline Image<std::uint8_t> over_white(Image<std::uint8_t> picture) {
    lay_over_white(picture.values);
    return picture;
}

}  // namespace tondo
