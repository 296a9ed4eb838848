#include "formats/local_positions.hpp"

#include <bit>
#include <utility>

#include "base/large_vectors.hpp"
#include "scene/finite.hpp"

namespace tondo {

Vec3d local_origin(const Bounds& bounds) {
    // In diagonals of the bounds. Nearer than this, rounding loses at most 4 of float's 24 bits.
    constexpr double far = 16;
    return !bounds.empty() && length(bounds.center()) > far * length(bounds.size()) ? bounds.center() : Vec3d{};
}

void PositionList::reserve(std::size_t count) { reserve_large(rounded_, count); }

void PositionList::add(std::span<const double> coordinates) {
    for (std::size_t at = 0; at < coordinates.size(); at += 3)
        add(Vec3d{coordinates[at], coordinates[at + 1], coordinates[at + 2]});
}

void PositionList::add_exactly(const Vec3d& point) {
    exact_.push_back(point);
    if (is_finite(point)) bounds_.add(point);
    is_near_ = std::has_single_bit(exact_.size()) && !bounds_.empty() && bounds_.size() != Vec3d{} &&
               local_origin(bounds_) == Vec3d{};
    if (!is_near_) return;
    for (const Vec3d& earlier : std::exchange(exact_, {})) add(earlier);
}

LocalPositions PositionList::take() {
    const Vec3d origin = local_origin(bounds_);
    for (const Vec3d& point : exact_) rounded_.push_back(convert<float>(point - origin));
    return {origin, std::move(rounded_)};
}

LocalPositions localize(std::span<const Vec3d> points) {
    PositionList list;
    list.reserve(points.size());
    for (const Vec3d& point : points) list.add(point);
    return list.take();
}

}  // namespace tondo
