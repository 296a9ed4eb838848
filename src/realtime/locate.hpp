#pragma once

// From an element and a place on the screen back to the surface.

#include "realtime/scene_view.hpp"

namespace tondo {

namespace detail {

template <Lane Float>
struct ScreenHit {
    Barycentrics<Float> weights;
    Float winding;  ///< Positive if clockwise.
};

/// `corners` are projected. Seen from the pixel, the point that it shows is at (0, 0), which is a linear condition on
/// the weights even for a triangle that reaches behind the eye (Olano and Greer 1997).
template <Lane Float>
TONDO_KERNEL ScreenHit<Float> hit(const Varying<Vec3<Float>>& corners, const Vec2<Float>& pixel, Topology topology) {
    const auto [first, u, v] = corners.part([&](const Vec3<Float>& corner) {
        return Vec2<Float>{corner.x - pixel.x * corner.z, corner.y - pixel.y * corner.z};
    });
    const auto w_at = [&](const Vec2<Float>& weights) { return corners.at(weights).z; };
    if (topology != Topology::triangles) {
        const Vec2<Float> gradient = u / (square(u.x) + square(u.y) + 1e-30F);
        const Vec2<Float> at{saturate(-first.x * gradient.x - first.y * gradient.y), 0};
        return {{at, {gradient.x * w_at(at), 0}, {gradient.y * w_at(at), 0}}, 0};
    }
    const Float determinant = u.x * v.y - v.x * u.y;
    const Float inverse = 1 / determinant;
    // Snapping lets a sample lie just outside the true triangle.
    const Float second = saturate((v.x * first.y - first.x * v.y) * inverse);
    const Vec2<Float> at{second, clamp((first.x * u.y - u.x * first.y) * inverse, 0, 1 - second)};
    const Float scale = w_at(at) * inverse;
    return {{at, {v.y * scale, -u.y * scale}, {-v.x * scale, u.x * scale}}, determinant};
}

}  // namespace detail

/// `pixel` is counted from the centre pixel. Every lane's element must be one of the draw's.
template <Lane Float>
TONDO_KERNEL void locate(const DrawView& seen, const SurfaceNeeds& needs, IntOf<Float> element,
                         const Vec2<Float>& pixel, SurfacePoint<Float>& point) {
    const Triangle<Float> triangle(seen.mesh, element - seen.draw->first_element);
    const Varying<Vec4<Float>> positions = triangle.row(0);
    Varying<Vec3<Float>> corners{seen.projection.point(positions.first.xyz()),
                                 seen.projection.vector(positions.to_second.xyz()),
                                 seen.projection.vector(positions.to_third.xyz())};
    if (seen.is_orthographic) {
        corners.first.z = 1;
        corners.to_second.z = corners.to_third.z = 0;
    }
    const auto [weights, winding] = detail::hit(corners, pixel, seen.draw->geometry->topology());
    const auto is_back = MaskOf<Float>(seen.draw->is_double_sided) && winding * seen.placement.handedness > 0;
    interpolate_surface(seen.mesh.layout, seen.placement, needs, triangle, positions, weights,
                        select(is_back, Float(-1), Float(1)), point);
}

/// The centres of a block's pixels, counted from the centre pixel.
TONDO_KERNEL Vec2<Floats> pixel_centers(const Tile& tile, int block) {
    const Vec2<int> corner = tile.corner + Tile::offset_of(block);
    return {to_float(lane_columns() + corner.x), to_float(lane_rows() + corner.y)};
}

}  // namespace tondo
