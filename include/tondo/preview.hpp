#pragma once

#include "tondo/frame.hpp"

namespace tondo {

/// Any pass as RGBA, to be looked at: lengths and positions are stretched over their range, and each id has a colour.
TONDO_API Image<std::uint8_t> preview(const Frame& frame, const PassChoice& pass, const Options& options);

}  // namespace tondo
