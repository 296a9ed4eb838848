#include "render/swept_extent.hpp"

#include "base/parallel.hpp"
#include "math/lanes.hpp"

namespace tondo {

/// On a face of the cube from -1 to 1.
Vec3d SweptExtent::direction_at(int face, double u, double v) {
    Vec3d direction{};
    direction[face % 3] = face < 3 ? 1 : -1;
    direction[(face + 1) % 3] = 2 * u / (side - 1) - 1;
    direction[(face + 2) % 3] = 2 * v / (side - 1) - 1;
    return direction;
}

void SweptExtent::add(const Extent& extent) {
    if (extent.bounds.empty()) return;
    if (bounds_.empty()) origin_ = extent.bounds.center();
    bounds_.add(extent.bounds);
    parallel_ranges(reaches_.size(), side, [&](std::size_t begin, std::size_t end) {
        for (auto index = static_cast<int>(begin); std::cmp_less(index, end); ++index) {
            const int row = index / side;
            const Vec3d direction = direction_at(row / side, index % side, row % side);
            reaches_[index] =
                std::max(reaches_[index], extent.reach(direction) + dot(direction, extent.bounds.center() - origin_));
        }
    });
}

Extent SweptExtent::extent() const {
    const auto reach = [this](const Vec3d& direction) {
        int axis = 0;
        for (const int other : {1, 2}) axis = std::abs(direction[other]) > std::abs(direction[axis]) ? other : axis;
        const double scale = std::abs(direction[axis]);
        if (scale == 0) return 0.0;
        const int face = direction[axis] > 0 ? axis : axis + 3;
        const auto place = [&](int along) {
            return std::min((direction[along % 3] / scale + 1) / 2 * (side - 1), side - 1 - 1e-9);
        };
        const double u = place(axis + 1);
        const double v = place(axis + 2);
        const double* const corner = &reaches_[(face * side + static_cast<int>(v)) * side + static_cast<int>(u)];
        const auto in_row = [&](const double* row) { return mix(row[0], row[1], u - std::floor(u)); };
        return scale * mix(in_row(corner), in_row(corner + side), v - std::floor(v)) +
               dot(direction, origin_ - bounds_.center());
    };
    return {bounds_, reach};
}

}  // namespace tondo
