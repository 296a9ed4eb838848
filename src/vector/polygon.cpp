#include "vector/polygon.hpp"

#include "math/lanes.hpp"
#include "math/polygon_cut.hpp"

namespace tondo {
namespace {

/// Whether an edge of `a` has all of `b` outside it. This settles nearly all pairs, so it takes no square root.
bool has_parting_edge(std::span<const Vec2d> a, std::span<const Vec2d> b) {
    Vec2d from = a.back();
    for (const Vec2d& to : a) {
        const Vec2d run = to - from;
        const double slack = screen_epsilon * (std::abs(run.x) + std::abs(run.y));
        const auto is_outside = [&](const Vec2d& at) { return run.x * (at.y - to.y) - run.y * (at.x - to.x) < slack; };
        if (std::ranges::all_of(b, is_outside)) return true;
        from = to;
    }
    return false;
}

}  // namespace

ScreenLinear ScreenLinear::beside(const Vec2d& from, const Vec2d& to) {
    const Vec2d run = to - from;
    const double size = std::sqrt(square(run.x) + square(run.y));
    if (size < screen_epsilon) return {0, 0, 1};
    return {-run.y / size, run.x / size, (run.y * from.x - run.x * from.y) / size};
}

double area_of(std::span<const Vec2d> outline) {
    double twice = 0;
    for (std::size_t last = 2; last < outline.size(); ++last) {
        const Vec2d a = outline[last - 1] - outline[0];
        const Vec2d b = outline[last] - outline[0];
        twice += a.x * b.y - a.y * b.x;
    }
    return twice / 2;
}

Vec2d middle_of(std::span<const Vec2d> outline) {
    Vec2d sum{};
    for (const Vec2d& corner : outline) sum = sum + corner;
    return sum / static_cast<double>(outline.size());
}

Vec2d range_over(std::span<const Vec2d> outline, const ScreenLinear& function) {
    Vec2d range{function.at(outline[0]), function.at(outline[0])};
    for (const Vec2d& corner : outline.subspan(1))
        range = {std::min(range.x, function.at(corner)), std::max(range.y, function.at(corner))};
    return range;
}

Outline part_of(std::span<const Vec2d> outline, const ScreenLinear& function) {
    const double slack = screen_epsilon * function.steepness();
    const auto distance = [&](const Vec2d& at) { return std::abs(function.at(at)) <= slack ? 0 : function.at(at); };
    Outline part;
    if (outline.empty() || range_over(outline, function).y <= slack) return part;
    part.reserve(outline.size() + 1);
    const auto between = [](const Vec2d& from, const Vec2d& to, double weight) { return mix(from, to, weight); };
    cut_polygon(outline, distance, between, [&](const Vec2d& corner) { part.push_back(corner); });
    return area_of(part) > 0 ? part : Outline();
}

Outline overlap_of(std::span<const Vec2d> a, std::span<const Vec2d> b) {
    if (has_parting_edge(a, b) || has_parting_edge(b, a)) return {};
    Outline common(a.begin(), a.end());
    for (std::size_t corner = 0; corner < b.size() && !common.empty(); ++corner) {
        const ScreenLinear edge = edge_of(b, corner);
        if (range_over(common, edge).x < 0) common = part_of(common, edge);
    }
    return common;
}

ScreenBox Polygon::box() const {
    const Vec2d x = range_over(outline, {1, 0, 0});
    const Vec2d y = range_over(outline, {0, 1, 0});
    const Vec2d z = range_over(outline, nearness);
    return {convert<float>(Vec3d{x.x, y.x, z.x * (1 - 1e-6)}), convert<float>(Vec3d{x.y, y.y, z.y * (1 + 1e-6)})};
}

Layering layering_of(const Polygon& polygon, const Polygon& other) {
    if (polygon.element == other.element) return Layering::apart;
    // Always in the same order, so that the two never disagree.
    const bool is_later = polygon.element > other.element;
    const Outline common =
        is_later ? overlap_of(polygon.outline, other.outline) : overlap_of(other.outline, polygon.outline);
    if (common.empty()) return Layering::apart;
    const auto [least, most] = range_over(common, polygon.nearness - other.nearness);
    const double slack = polygon.uncertainty(common[0]) + other.uncertainty(common[0]);
    if (most > slack && least < -slack) return Layering::piercing;
    return most > slack || (least >= -slack && is_later) ? Layering::in_front : Layering::behind;
}

}  // namespace tondo
