#pragma once

#include "raster/packet.hpp"

namespace tondo {

struct ClippedPolygon {
    static constexpr int max_corners = 8;  ///< Each of five planes may add one to a triangle's three.
    std::array<ClipPoint<double>, max_corners> corners;
    int count = 0;
};

/// The part of a triangle that is beyond the near plane and inside the guard band (Sutherland and Hodgman 1974). Two
/// triangles that share an edge cut it at the same point.
ClippedPolygon clip_triangle(const std::array<ClipPoint<float>, 3>& triangle);

}  // namespace tondo
