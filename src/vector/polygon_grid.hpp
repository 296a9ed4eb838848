#pragma once

#include <utility>

#include "vector/polygon.hpp"

namespace tondo {

/// Finds the polygons near a place on the screen.
class PolygonGrid {
public:
    explicit PolygonGrid(std::span<const Polygon> polygons);

    const ScreenBox& box(std::size_t polygon) const { return boxes_[polygon]; }

    /// Those that may overlap an outline or a segment, whose box is `around`, and whose own box `passes`.
    template <class Test>
    std::vector<int> near(std::span<const Vec2d> outline, const ScreenBox& around, const Test& passes) const {
        // A polygon may be in many of the cells. Its mark says which query of this thread met it last.
        thread_local std::vector<std::uint64_t> thread_marks;
        thread_local std::uint64_t queries = 0;
        if (thread_marks.size() < boxes_.size()) thread_marks.resize(boxes_.size());
        const std::span marks(thread_marks);
        const std::uint64_t query = ++queries;
        std::vector<int> found;
        for_each_cell(outline, [&](std::size_t cell) {
            for (const int polygon : std::span(members_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell])) {
                if (boxes_[polygon].meets(around) && passes(boxes_[polygon]) &&
                    std::exchange(marks[polygon], query) != query)
                    found.push_back(polygon);
            }
        });
        return found;
    }

private:
    template <class Visit>
    void for_each_cell(std::span<const Vec2d> outline, const Visit& visit) const {
        // Cells are centred on whole numbers.
        for_each_span(outline, scale_, shift_, 0.501, {0, rows_}, [&](int row, double left, double right) {
            const int last = std::min(columns_ - 1, static_cast<int>(std::floor(right)));
            for (int column = std::max(0, static_cast<int>(std::ceil(left))); column <= last; ++column)
                visit(static_cast<std::size_t>(row) * columns_ + column);
        });
    }

    std::vector<ScreenBox> boxes_;
    double scale_ = 1;
    Vec2d shift_{};
    int columns_ = 0, rows_ = 0;
    std::vector<std::size_t> starts_;
    std::vector<int> members_;
};

}  // namespace tondo
