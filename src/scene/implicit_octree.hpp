#pragma once

// The cells that an implicit surface may pass through. Intervals prove the others empty, and show where the gradient
// may turn so far that a cell hides a feature (Plantinga and Vegter 2004).

#include <array>

#include "math/formula.hpp"
#include "math/vectors.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// `read(index)` for the indices from `first`, one a lane. Lanes from `end` on repeat the last.
template <class Read>
Vec3<Floats> points_in_lanes(std::size_t first, std::size_t end, const Read& read) {
    Vec3<std::array<float, lane_count>> rows;
    for (int lane = 0; lane < lane_count; ++lane) {
        const Vec3f point = read(std::min(first + lane, end - 1));
        for (int axis = 0; axis < 3; ++axis) rows[axis][lane] = point[axis];
    }
    return each(rows, [](const auto& row) { return Floats::load_unaligned(row.data()); });
}

inline Vec3f point_in_lane(const Vec3<Floats>& points, int lane) {
    return {points.x.get(lane), points.y.get(lane), points.z.get(lane)};
}

class ImplicitOctree {
public:
    /// An edge of a leaf that has no smaller leaf beside it.
    struct Edge {
        std::array<int, 4> cells;  ///< Around it, counter-clockwise seen from `to`. A larger one may come twice.
        Vec3f from, to;
    };

    /// Its cells reach a little past `bounds`.
    ImplicitOctree(const Formula& formula, const Bounds& bounds, double tolerance, std::size_t most_leaves);

    std::size_t cell_count() const { return cells_.size(); }
    Vec3f low_corner(int cell) const { return place(cells_[cell].low); }
    float side(int cell) const { return static_cast<float>(step_ * cells_[cell].steps); }

    /// All that the surface may cross.
    std::vector<Edge> edges() const;

private:
    enum class Need : std::uint8_t { empty, content, curved, unresolved };
    struct Cell {
        Vec3<int> low;
        int steps;
        int first_child = none;
        Need need = Need::unresolved;
    };
    /// Two cells along each axis, with the same cell twice along an axis that their common part spans.
    using Block = std::array<int, 8>;

    Vec3f place(const Vec3<int>& steps) const { return convert<float>(origin_ + convert<double>(steps) * step_); }
    void examine(const Formula& formula, std::size_t first, std::size_t end, float tolerance);
    void split(std::size_t index);
    void find_edges(const Block& block, unsigned spanned, std::vector<Edge>& edges) const;
    Edge edge_in(const Block& block, int axis) const;

    Bounds reach_;
    Vec3d origin_{};
    double step_ = 0;  ///< The side of the smallest cell that there can be.
    std::vector<Cell> cells_;
};

}  // namespace tondo
