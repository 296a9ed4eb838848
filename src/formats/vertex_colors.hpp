#pragma once

#include <limits>
#include <span>

#include "tondo/scene.hpp"

namespace tondo {

/// For a colour or an alpha that a file leaves out.
inline constexpr float unstated = std::numeric_limits<float>::quiet_NaN();

/// Makes linear colours of sRGB ones that run to 1 or, if any is above 1, to 255. A colour that is `unstated` becomes
/// the default grey. An alpha becomes 1 if it is `unstated`, or 0 throughout.
void decode_display_colors(std::span<Vec4f> colors);

/// White, so that the primitive's colours show as they are, and blended if any of them is.
Material material_for_colors(const Primitive& primitive);

}  // namespace tondo
