#pragma once

#include "raster/grid.hpp"

namespace tondo {

/// Homogeneous pixel coordinates, counted from the centre pixel. z / w is the depth: 1 at the near plane, falling
/// towards 0 with distance, where floats are dense.
template <class Float>
using ClipPoint = Vec4<Float>;

/// Triangles are clipped this many pixels from the centre, which is beyond any picture's edge and keeps edge functions
/// within 32 bits.
inline constexpr float guard_band = 8200;

struct ScreenCorner {
    Vec2<Ints> at;  ///< In subpixels.
    Floats depth;
};

/// Triangles on the screen, one a lane, each wound clockwise.
struct Packet {
    std::array<ScreenCorner, 3> corners;
    Ints element;  ///< What a covered sample is to remember. 0 in lanes that are not in use.

    TONDO_KERNEL PixelBoxes pixels(const Grid& grid) const {
        const auto& [a, b, c] = corners;
        return grid.pixels_between({min(min(a.at.x, b.at.x), c.at.x), min(min(a.at.y, b.at.y), c.at.y)},
                                   {max(max(a.at.x, b.at.x), c.at.x), max(max(a.at.y, b.at.y), c.at.y)});
    }
};

/// A sum of products that may need more than 32 bits.
struct WideSum {
    Floats estimate;
    Ints low_bits;

    TONDO_KERNEL WideSum(const Vec2<Ints>& a, const Vec2<Ints>& b)
        : estimate(to_float(a.x) * to_float(b.x) + to_float(a.y) * to_float(b.y)), low_bits(a.x * b.x + a.y * b.y) {}

    /// Exact between -2^30 and 2^30, and held at those beyond.
    TONDO_KERNEL Ints saturated() const {
        return select(is_small(), low_bits, to_int(copysign(Floats(limit), estimate)));
    }
    /// Its sign is exact, and so is zero.
    TONDO_KERNEL Floats rounded() const { return select(is_small(), to_float(low_bits), estimate); }

private:
    static constexpr float limit = 0x1p30F;
    TONDO_KERNEL Mask is_small() const { return abs(estimate) < limit; }
};

/// The gradient of the edge function from `from` to `to`, which points into a clockwise triangle.
TONDO_KERNEL Vec2<Ints> edge_normal(const ScreenCorner& from, const ScreenCorner& to) {
    return {from.at.y - to.at.y, to.at.x - from.at.x};
}

/// Twice the area in subpixels; positive if clockwise.
TONDO_KERNEL Floats double_area(const std::array<ScreenCorner, 3>& corners) {
    return WideSum(edge_normal(corners[0], corners[1]), corners[2].at - corners[0].at).rounded();
}

}  // namespace tondo
