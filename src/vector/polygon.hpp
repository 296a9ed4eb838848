#pragma once

// Convex polygons on the screen, in pixels counted from the centre pixel.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "tondo/vector.hpp"

namespace tondo {

/// A function that is linear on the screen. Where it is 0 is a line.
struct ScreenLinear {
    double per_x = 0, per_y = 0, offset = 0;

    /// The distance from the line through two points, positive on the side where an outline's inside is.
    static ScreenLinear beside(const Vec2d& from, const Vec2d& to);

    double at(const Vec2d& point) const { return per_x * point.x + per_y * point.y + offset; }
    double steepness() const { return std::abs(per_x) + std::abs(per_y); }
    ScreenLinear operator-(const ScreenLinear& other) const {
        return {per_x - other.per_x, per_y - other.per_y, offset - other.offset};
    }
    ScreenLinear operator-() const { return ScreenLinear() - *this; }
};

/// Corners, in the order that gives a positive `area_of`.
using Outline = std::vector<Vec2d>;

/// Pixels that are too few to count: a point this near to a line is on it.
inline constexpr double screen_epsilon = 1e-6;

double area_of(std::span<const Vec2d> outline);
Vec2d middle_of(std::span<const Vec2d> outline);
inline ScreenLinear edge_of(std::span<const Vec2d> outline, std::size_t corner) {
    return ScreenLinear::beside(outline[corner], outline[corner + 1 == outline.size() ? 0 : corner + 1]);
}
/// The least and the greatest value at a corner.
Vec2d range_over(std::span<const Vec2d> outline, const ScreenLinear& function);
/// Where `function` is positive; empty if that has no area.
Outline part_of(std::span<const Vec2d> outline, const ScreenLinear& function);
/// Empty if they only touch.
Outline overlap_of(std::span<const Vec2d> a, std::span<const Vec2d> b);

/// Calls `visit(row, left, right)` with the extent of an outline, or of a segment, along each line y = row, widened to
/// take in all within `reach` of it. Points are first multiplied by `scale` and moved by `shift`.
template <class Visit>
void for_each_span(std::span<const Vec2d> outline, double scale, const Vec2d& shift, double reach, Vec2<int> rows,
                   const Visit& visit) {
    const auto [top, bottom] = range_over(outline, {0, scale, shift.y});
    const int last = std::min(rows.y - 1, static_cast<int>(std::floor(bottom + reach)));
    for (int row = std::max(rows.x, static_cast<int>(std::ceil(top - reach))); row <= last; ++row) {
        double left = std::numeric_limits<double>::infinity();
        double right = -left;
        Vec2d from = outline.back() * scale + shift;
        for (const Vec2d& corner : outline) {
            const Vec2d to = corner * scale + shift;
            const auto [upper, lower] = from.y < to.y ? std::pair(from, to) : std::pair(to, from);
            from = to;
            if (upper.y > row + reach || lower.y < row - reach) continue;
            const double slope = (lower.x - upper.x) / (lower.y - upper.y);
            const double enters = upper.y < row - reach ? upper.x + (row - reach - upper.y) * slope : upper.x;
            const double leaves = lower.y > row + reach ? upper.x + (row + reach - upper.y) * slope : lower.x;
            left = std::min({left, enters, leaves});
            right = std::max({right, enters, leaves});
        }
        if (left <= right) visit(row, left - reach, right + reach);
    }
}

/// The box around some points, with their range of nearness as z.
struct ScreenBox {
    Vec3f low, high;

    bool meets(const ScreenBox& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
    }
    bool shares_depths(const ScreenBox& other) const { return low.z < other.high.z && other.low.z < high.z; }
};

struct Polygon {
    Outline outline;
    /// It is positive and grows towards the eye. A step of one pixel's width changes it by about 1 part in the focal
    /// length.
    ScreenLinear nearness;
    std::int32_t element = 0;
    bool is_opaque = true;

    Polygon with(Outline part) const { return {std::move(part), nearness, element, is_opaque}; }
    ScreenBox box() const;
    /// By how much rounding may have moved its nearness at a point.
    double uncertainty(const Vec2d& point) const {
        return 3e-7 * nearness.at(point) + nearness.steepness() * screen_epsilon;
    }
};

/// How one polygon stands to another, where they overlap on the screen.
enum class Layering : std::uint8_t { apart, in_front, behind, piercing };

/// Of two in one plane, the later element is in front, as in the rasteriser.
Layering layering_of(const Polygon& polygon, const Polygon& other);

struct Segment {
    Vec3d from, to;  ///< With the nearness as z.
};

}  // namespace tondo
