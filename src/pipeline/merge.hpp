#pragma once

#include "pipeline/pass.hpp"

namespace tondo::gl {

/// Where a vector of fragments goes.
struct FragmentPixels {
    /// From a surface's corner. Those of all lanes are within the texture or its border.
    Vec2<Ints> pixel;
    LaneBits lanes;         ///< Those that are written. No two have the same pixel.
    bool is_whole_block;    ///< All are written, and they are the block at `corner`,
    bool is_in_quad_order;  ///< with its lanes in this order or else row by row.
    Vec2<int> corner;
};

/// Blends one output of the fragment shader into its target.
void merge_colors(const Draw& draw, const ColorOutput& output, SlotArray& outputs,
                  std::span<const FragmentPixels> batch, const Surface& surface);

}  // namespace tondo::gl
