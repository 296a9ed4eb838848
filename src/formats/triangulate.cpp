#include "formats/triangulate.hpp"

#include <algorithm>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace tondo {
namespace {

/// Twice the area of a triangle; positive if it winds counter-clockwise.
double signed_area(const Vec2d& a, const Vec2d& b, const Vec2d& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

/// Drops the axis along which the polygon faces most, and mirrors it if need be, so that it winds counter-clockwise.
void Triangulator::flatten(std::span<const std::uint32_t> polygon, std::span<const Vec3f> positions) {
    const Vec3d origin = convert<double>(positions[polygon.front()]);
    const auto point_of = [&](std::size_t corner) { return convert<double>(positions[polygon[corner]]) - origin; };
    Vec3d normal{};
    Vec3d facing{};  // unsigned, since the halves of a polygon that crosses itself cancel
    for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
        const Vec3d area = cross(point_of(corner - 1), point_of(corner));
        normal = normal + area;
        facing = facing + Vec3d{std::abs(area.x), std::abs(area.y), std::abs(area.z)};
    }
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int candidate) { return facing[candidate]; });
    const double mirror = normal[axis] < 0 ? -1 : 1;

    ring_.clear();
    for (std::uint32_t corner = 0; corner < polygon.size(); ++corner) {
        const Vec3d point = point_of(corner);
        const Vec2d flat{point[(axis + 1) % 3], point[(axis + 2) % 3] * mirror};
        const auto link = static_cast<std::uint32_t>(ring_.size());
        if (ring_.empty() || flat != ring_.back().point) ring_.push_back({flat, corner, link - 1, link + 1, false});
    }
    if (ring_.size() > 1 && ring_.back().point == ring_.front().point) ring_.pop_back();
    ring_.front().previous = static_cast<std::uint32_t>(ring_.size() - 1);
    ring_.back().next = 0;
}

double Triangulator::turn_at(const Corner& corner) const {
    return signed_area(ring_[corner.previous].point, corner.point, ring_[corner.next].point);
}

bool Triangulator::is_ear(const Corner& corner) const {
    if (corner.is_clipped || !(turn_at(corner) > 0)) return false;
    const Vec2d a = ring_[corner.previous].point;
    const Vec2d b = corner.point;
    const Vec2d c = ring_[corner.next].point;
    return std::ranges::none_of(obstacles_, [&](std::uint32_t link) {
        const Corner& obstacle = ring_[link];
        const Vec2d& p = obstacle.point;
        return signed_area(c, a, p) >= 0 && signed_area(a, b, p) >= 0 && signed_area(b, c, p) >= 0 && p != a &&
               p != b && p != c && !obstacle.is_clipped;
    });
}

std::uint32_t Triangulator::clip_ears() {
    // Clipping an ear can make ears only of its neighbours, so each corner is tried three times on average.
    queue_.resize(ring_.size());
    std::iota(queue_.begin(), queue_.end(), 0U);
    std::uint32_t survivor = 0;
    for (std::size_t tried = 0, left = ring_.size(); tried < queue_.size() && left > 3; ++tried) {
        Corner& corner = ring_[queue_[tried]];
        if (!is_ear(corner)) continue;
        triangles_.insert(triangles_.end(), {ring_[corner.previous].index, corner.index, ring_[corner.next].index});
        corner.is_clipped = true;
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        queue_.insert(queue_.end(), {corner.previous, corner.next});
        survivor = corner.next;
        --left;
    }
    return survivor;
}

const Indices& Triangulator::triangulate(std::span<const std::uint32_t> polygon, std::span<const Vec3f> positions) {
    triangles_.clear();
    if (polygon.size() == 3) triangles_ = {0, 1, 2};
    if (polygon.size() <= 3) return triangles_;

    flatten(polygon, positions);
    obstacles_.clear();
    bool is_concave = false;
    for (std::uint32_t link = 0; link < ring_.size(); ++link) {
        const double turn = turn_at(ring_[link]);
        if (turn <= 0) obstacles_.push_back(link);
        is_concave |= turn < 0;
    }
    if (is_concave && ring_.size() > limits::concave_polygon_size) {
        fail("a concave polygon has {} corners, above the limit of {}", ring_.size(), limits::concave_polygon_size);
    }

    // What is left is convex, or else crosses itself and has no right answer.
    const std::uint32_t hub = is_concave ? clip_ears() : 0;
    for (std::uint32_t link = ring_[hub].next; link != hub && ring_[link].next != hub; link = ring_[link].next) {
        triangles_.insert(triangles_.end(), {ring_[hub].index, ring_[link].index, ring_[ring_[link].next].index});
    }
    return triangles_;
}

}  // namespace tondo
