#include "scene/implicit_octree.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace tondo {
namespace {

constexpr int root_steps = 1 << 12;
constexpr int largest_leaf_steps = root_steps / 32;
constexpr std::size_t cells_per_job = 1024;
/// In radians, from the middle of a cell to a corner. Small features need it to look round, whatever the tolerance.
constexpr float most_turn = 0.3F;

}  // namespace

ImplicitOctree::ImplicitOctree(const Formula& formula, const Bounds& bounds, double tolerance,
                               std::size_t most_leaves) {
    // The mesh ends within the last cells, so those lie outside the bounds. The root is off centre, so that the planes
    // of symmetry of a formula do not run through corners.
    const double longest = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    step_ = 1.13 * longest / root_steps;
    origin_ = bounds.center() - Vec3d{0.5031, 0.5047, 0.4963} * (step_ * root_steps);
    const Vec3d margin = Vec3d{1, 1, 1} * (step_ * largest_leaf_steps);
    reach_ = {bounds.low - margin, bounds.high + margin};

    cells_.push_back({.low = {}, .steps = root_steps});
    std::size_t settled = 0;
    for (std::size_t first = 0; first < cells_.size();) {
        const std::size_t end = cells_.size();
        parallel_ranges(end - first, cells_per_job, [&](std::size_t from, std::size_t to) {
            for (std::size_t index = first + from; index < first + to; index += lane_count)
                examine(formula, index, std::min(index + lane_count, first + to), static_cast<float>(tolerance));
        });

        // A surface passes through about four of a cell's children. The budget goes to unresolved cells first.
        const auto count = [&](Need least) {
            return static_cast<std::size_t>(std::ranges::count_if(std::span(cells_).subspan(first),
                                                                  [&](auto& cell) { return cell.need >= least; }));
        };
        const std::size_t leaves = settled + count(Need::content);
        const auto fits = [&](Need least) { return leaves + 3 * count(least) <= most_leaves; };
        const int steps = cells_[first].steps;
        const Need splits = steps > largest_leaf_steps ? Need::content
                            : fits(Need::curved)       ? Need::curved
                                                       : Need::unresolved;
        if (steps == 1 || (splits == Need::unresolved && !fits(splits))) break;
        settled = leaves - count(splits);
        for (; first < end; ++first) {
            if (cells_[first].need >= splits) split(first);
        }
    }
}

void ImplicitOctree::examine(const Formula& formula, std::size_t first, std::size_t end, float tolerance) {
    const float half = side(static_cast<int>(first)) / 2;
    const Vec3<Floats> center =
        points_in_lanes(first, end, [&](std::size_t cell) { return low_corner(static_cast<int>(cell)) + half; });
    // A little more than the cell, so that rounding loses no surface on its faces.
    const float radius = 1.01F * half;
    const auto box = each(center, [&](Floats middle) { return Interval<Floats>(middle - radius, middle + radius); });
    const auto [values, gradients] = evaluate_gradient(formula, box);
    const auto [value, gradient] = evaluate_gradient(formula, center);

    // The mean value theorem gives a second bound, which is the tighter one on small cells.
    const Vec3<Floats> steepest = each(gradients, [](const auto& slope) { return calculus::magnitude(slope).high; });
    Mask is_empty = !values.holds_zero() || abs(value) > (steepest.x + steepest.y + steepest.z) * radius;
    for (int axis = 0; axis < 3; ++axis) {
        is_empty = is_empty || box[axis].high < static_cast<float>(reach_.low[axis]) ||
                   box[axis].low > static_cast<float>(reach_.high[axis]);
    }
    const Mask is_resolved = dot(gradients, gradients).low > 0;

    Floats turn = 0;
    for (int corner = 0; corner < 8 && any(is_resolved && !is_empty); ++corner) {
        const Vec3f offset = convert<float>(Vec3<int>{corner & 1, corner >> 1 & 1, corner >> 2}) * (2 * half) - half;
        const Vec3<Floats> change =
            unit(evaluate_gradient(formula, center + spread<Floats>(offset)).slope) - unit(gradient);
        turn = max(turn, sqrt(dot(change, change)));
    }
    // An arc that turns by 2t along a chord of length c is c t / 4 from it.
    const Mask is_curved = turn > most_turn || turn * (std::numbers::sqrt3_v<float> * half / 2) > tolerance;

    for (std::size_t lane = 0; first + lane < end; ++lane) {
        cells_[first + lane].need = is_empty.get(lane)       ? Need::empty
                                    : !is_resolved.get(lane) ? Need::unresolved
                                    : is_curved.get(lane)    ? Need::curved
                                                             : Need::content;
    }
}

void ImplicitOctree::split(std::size_t index) {
    cells_[index].first_child = static_cast<int>(cells_.size());
    const Vec3<int> low = cells_[index].low;
    const int steps = cells_[index].steps / 2;
    for (int child = 0; child < 8; ++child)
        cells_.push_back({low + Vec3<int>{child & 1, child >> 1 & 1, child >> 2} * steps, steps});
}

std::vector<ImplicitOctree::Edge> ImplicitOctree::edges() const {
    std::vector<Edge> found;
    find_edges({}, 7, found);
    return found;
}

/// The three procedures of Ju et al. 2002 in one: the cells have a cell, a face or an edge in common, as `spanned` has
/// three bits, two or one. Along each spanned axis that part divides into two halves and the plane between them.
void ImplicitOctree::find_edges(const Block& block, unsigned spanned, std::vector<Edge>& edges) const {
    if (std::ranges::any_of(block, [&](int cell) { return cells_[cell].need == Need::empty; })) return;
    if (std::ranges::all_of(block, [&](int cell) { return cells_[cell].first_child == none; })) {
        if (std::has_single_bit(spanned)) edges.push_back(edge_in(block, std::countr_zero(spanned)));
        return;
    }
    for (unsigned halved = spanned; halved != 0; halved = (halved - 1) & spanned) {
        for (unsigned upper = 0; upper < 8; ++upper) {
            if ((upper & ~halved) != 0) continue;
            Block part = block;
            for (unsigned corner = 0; corner < 8; ++corner) {
                const unsigned child = upper | (corner & spanned & ~halved) | (~corner & ~spanned & 7);
                const int first_child = cells_[block[corner]].first_child;
                if (first_child != none) part[corner] = first_child + static_cast<int>(child);
            }
            find_edges(part, halved, edges);
        }
    }
}

ImplicitOctree::Edge ImplicitOctree::edge_in(const Block& block, int axis) const {
    const int across = 1 << (axis + 1) % 3;
    const int over = 1 << (axis + 2) % 3;
    const std::array corners{0, across, across | over, over};
    const int corner = std::ranges::min(corners, {}, [&](int other) { return cells_[block[other]].steps; });
    const Cell& cell = cells_[block[corner]];
    Vec3<int> from = cell.low;
    for (int other = 0; other < 3; ++other) from[other] += other != axis && (corner >> other & 1) == 0 ? cell.steps : 0;
    Vec3<int> to = from;
    to[axis] += cell.steps;
    return {{block[corners[0]], block[corners[1]], block[corners[2]], block[corners[3]]}, place(from), place(to)};
}

}  // namespace tondo
