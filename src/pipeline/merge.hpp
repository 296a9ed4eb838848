#pragma once

#include "pipeline/pass.hpp"

namespace tondo::gl {

/// Blends one output of the fragment shader into its target. `pixel` counts from the surface's corner. All lanes' pixels
/// are within the texture or its border, and none is in two of `lanes`.
void merge_color(const Draw& draw, const ColorOutput& output, const VectorSlots& outputs, const Vec2<Ints>& pixel,
                 LaneBits lanes, const Surface& surface);

}  // namespace tondo::gl
