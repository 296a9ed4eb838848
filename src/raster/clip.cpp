#include "raster/clip.hpp"

#include "scene/finite.hpp"

namespace tondo {
namespace {

/// What is kept has a product with it that is not negative.
using Plane = Vec4d;

ClippedPolygon clip_by(const Plane& plane, const ClippedPolygon& polygon) {
    const auto height = [&](const ClipPoint<double>& point) {
        return dot(plane.xyz(), point.xyz()) + plane.w * point.w;
    };
    std::array<double, ClippedPolygon::max_corners> heights{};
    for (int corner = 0; corner < polygon.count; ++corner) heights[corner] = height(polygon.corners[corner]);

    ClippedPolygon kept;
    const auto keep = [&](const ClipPoint<double>& point) {
        if (kept.count < ClippedPolygon::max_corners) kept.corners[kept.count++] = point;
    };
    for (int corner = 0; corner < polygon.count; ++corner) {
        const int next = (corner + 1) % polygon.count;
        const bool is_inside = heights[corner] >= 0;
        if (is_inside) keep(polygon.corners[corner]);
        if (is_inside == (heights[next] >= 0)) continue;
        // Always from the inside out, so that the result does not depend on which way the edge runs.
        const int inside = is_inside ? corner : next;
        const int outside = is_inside ? next : corner;
        keep(mix(polygon.corners[inside], polygon.corners[outside],
                 heights[inside] / (heights[inside] - heights[outside])));
    }
    return kept;
}

}  // namespace

ClippedPolygon clip_triangle(const std::array<ClipPoint<float>, 3>& triangle) {
    constexpr std::array<Plane, 5> planes{Plane{0, 0, -1, 1}, Plane{1, 0, 0, guard_band}, Plane{-1, 0, 0, guard_band},
                                          Plane{0, 1, 0, guard_band}, Plane{0, -1, 0, guard_band}};
    ClippedPolygon polygon;
    for (const ClipPoint<float>& corner : triangle) {
        if (!is_finite(corner)) return {};
        polygon.corners[polygon.count++] = convert<double>(corner);
    }
    for (const Plane& plane : planes) polygon = clip_by(plane, polygon);
    return polygon;
}

}  // namespace tondo
