#pragma once

// The vector mode: a view as flat polygons that are painted from the back to the front.

#include "realtime/rasterizer.hpp"

namespace tondo {

/// An SVG file's text. It is lit as `rasterizer` would light it, and has lines unless `outline` is 0.
std::string draw_figure(const PreparedScene& scene, const View& view, const Options& options, const Finish& finish,
                        double outline, Rasterizer& rasterizer, Stats& stats);

}  // namespace tondo
