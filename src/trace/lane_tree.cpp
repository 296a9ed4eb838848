#include "trace/lane_tree.hpp"

#include "trace/lane_nodes.hpp"

namespace tondo {
namespace {

struct LaneRules {
    static constexpr int width = lane_count;
    static constexpr int tested_together = lane_count;
    static constexpr int most_in_leaf = lane_count;
    static constexpr float test_cost = 2.0F;
};
using LaneBranch = FoldedBranch<LaneRules>;

void fill_leaf(std::span<const Part> parts, const LaneBranch& branch, std::size_t index, LaneTree& tree) {
    std::array<std::pair<int, int>, lane_count> room;
    auto* end = room.data();
    branch.for_each_element([&](const ElementBox& found) {
        // Two pieces of one triangle may have come together again.
        const std::pair name(found.part, found.element);
        auto* const place = std::lower_bound(room.data(), end, name);
        if (place != end && *place == name) return;
        *end++ = name;
        std::rotate(place, end - 1, end);
    });
    const std::span elements(room.data(), end);

    LaneTree::Leaf& leaf = tree.leaves[index];
    LaneTree::Sieve& sieve = tree.sieves[index] = {};
    for (auto& axis : leaf.corners) {
        for (LaneTree::Row<float>& row : axis) row.fill(std::numeric_limits<float>::quiet_NaN());
    }
    for (std::size_t lane = 0; lane < elements.size(); ++lane) {
        const auto [number, element] = elements[lane];
        const Part& part = parts[number];
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3f position = corner_of(part.keys[0], element, corner);
            for (int axis = 0; axis < 3; ++axis) leaf.corners[axis][corner][lane] = position[axis];
        }
        tree.names[index][lane] = {number, element};
        sieve.doubtful |= LaneBits{is_doubtful(part)} << lane;
        sieve.dimming |= LaneBits{may_dim(part)} << lane;
        sieve.single_sided |= LaneBits{!part.is_double_sided} << lane;
        sieve.mirrored |= LaneBits{part.keys[0].placement.handedness < 0} << lane;
    }
}

}  // namespace

void LaneTree::add(ElementBoxes boxes) {
    if (boxes.count == 0) return;
    const std::span<const Part> parts = boxes.parts;
    const FoldedTree<LaneRules> folded(std::move(boxes));
    const std::size_t first = leaves.size();
    std::vector<const LaneBranch*> branches;
    most_waiting = max(most_waiting, add_node(folded.root(), nodes, branches, first));
    leaves.resize(first + branches.size());
    sieves.resize(leaves.size());
    names.resize(leaves.size());
    parallel_ranges(branches.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) fill_leaf(parts, *branches[index], first + index, *this);
    });

    const auto size_of = [](const LaneBranch* leaf) { return largest(leaf->box.high - leaf->box.low); };
    const auto middle = branches.begin() + std::ssize(branches) / 2;
    std::ranges::nth_element(branches, middle, {}, size_of);
    usual_leaf_size =
        mix(usual_leaf_size, size_of(*middle), static_cast<float>(branches.size()) / static_cast<float>(leaves.size()));
}

}  // namespace tondo
