#include "vector/polygon_grid.hpp"

#include <numeric>

#include "tondo/transform.hpp"

namespace tondo {

PolygonGrid::PolygonGrid(std::span<const Polygon> polygons) {
    if (polygons.empty()) return;
    Bounds extent;
    double area = 0;
    double spans = 0;
    for (const Polygon& polygon : polygons) {
        const auto [low, high] = boxes_.emplace_back(polygon.box());
        extent.add(Bounds{convert<double>(low), convert<double>(high)});
        area += area_of(polygon.outline);
        spans += high.x - low.x + high.y - low.y;
    }
    // As fine as may be, with a few cells for each polygon, and each polygon in a few cells.
    const auto count = static_cast<double>(polygons.size());
    const Vec3d size = extent.size() + 1.0;
    const double side = std::max(std::sqrt(std::max(size.x * size.y / 8, area / 2) / count), spans / (4 * count));
    scale_ = 1 / side;
    shift_ = Vec2d{-extent.low.x, -extent.low.y} * scale_;
    columns_ = static_cast<int>(size.x * scale_) + 2;
    rows_ = static_cast<int>(size.y * scale_) + 2;

    starts_.resize(static_cast<std::size_t>(columns_) * rows_ + 1);
    for (const Polygon& polygon : polygons) for_each_cell(polygon.outline, [&](std::size_t cell) { ++starts_[cell]; });
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for (int index = static_cast<int>(polygons.size()) - 1; index >= 0; --index)
        for_each_cell(polygons[index].outline, [&](std::size_t cell) { members_[--starts_[cell]] = index; });
}

}  // namespace tondo
