#pragma once

// Flat colours for polygons, from the rasteriser's shader.

#include "realtime/finish.hpp"
#include "realtime/lighting.hpp"
#include "vector/samples.hpp"

namespace tondo {

/// A polygon of one colour.
struct Fill : Polygon {
    Vec4<std::uint8_t> color;  ///< sRGB, with straight alpha.
    /// The stretches of its edges that need a stroke, since fills that are painted later meet it there.
    std::vector<std::pair<Vec2d, Vec2d>> seams;
};

/// Each polygon takes the mean colour of its visible pixels. Where they differ, as under a texture or at the edge of a
/// shadow, it is first split along the lines that part them best. The order is kept.
std::vector<Fill> fill_polygons(const std::vector<Polygon>& polygons, const NearnessPicture& nearest,
                                const SceneView& seen, const Lighting& lighting, const Finish& finish);

/// Where two anti-aliased fills meet, what is behind them shows through. A thin stroke on the earlier one closes that
/// gap, and the later one covers the stroke again, so no outline moves.
void find_seams(std::vector<Fill>& fills, const View& view);

/// In the pixels of whatever shows the figure.
inline constexpr double seam_stroke = 1.5;

}  // namespace tondo
