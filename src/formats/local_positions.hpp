#pragma once

#include <span>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

struct LocalPositions {
    Vec3d origin{0, 0, 0};
    std::vector<Vec3f> positions;
};

/// Where points are measured from, so that they keep their precision as `float`: their centre if they lie far from the
/// origin for their extent, as survey data does, and else the origin itself.
Vec3d local_origin(const Bounds& bounds);

/// Gathers points, measures them from their `local_origin`, and rounds them.
class PositionList {
public:
    void reserve(std::size_t count);
    std::size_t size() const { return rounded_.size() + exact_.size(); }

    void add(const Vec3d& point) { is_near_ ? rounded_.push_back(convert<float>(point)) : add_exactly(point); }
    /// x, y and z of each.
    void add(std::span<const double> coordinates);

    LocalPositions take();

private:
    void add_exactly(const Vec3d& point);

    /// Once the points are near the origin for their extent, no more can make them far, and they are rounded at once.
    bool is_near_ = false;
    Bounds bounds_;
    std::vector<Vec3d> exact_;
    std::vector<Vec3f> rounded_;
};

LocalPositions localize(std::span<const Vec3d> points);

}  // namespace tondo
