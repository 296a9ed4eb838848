#include "trace/lane_tree.hpp"

#include "trace/folded_tree.hpp"

namespace tondo {
namespace {

struct LaneRules {
    static constexpr int width = lane_count;
    static constexpr int tested_together = lane_count;
    static constexpr int most_in_leaf = lane_count;
    static constexpr float test_cost = 2.0F;
};
using LaneBranch = FoldedBranch<LaneRules>;

/// Appends the node and all below it, and lists the branches that are to be leaves. Returns `most_waiting`.
int add_node(const LaneBranch& branch, Buffer<LaneTree::Node>& nodes, std::vector<const LaneBranch*>& leaves) {
    const std::size_t index = nodes.size();
    nodes.emplace_back();
    std::vector<const LaneBranch*> members;
    branch.spread(lane_count, members);
    LaneTree::Node node{};
    int most_below = 0;
    for (std::size_t slot = 0; slot < lane_count; ++slot) {
        Box box = Box::empty();
        if (slot < members.size()) {
            const LaneBranch& member = *members[slot];
            const float reach = max(largest(member.box.high), largest(-member.box.low));
            box = {member.box.low - LaneTree::slack * reach, member.box.high + LaneTree::slack * reach};
            node.children[slot] = static_cast<LaneTree::Item>(member.is_leaf ? ~leaves.size() : nodes.size());
            if (member.is_leaf) leaves.push_back(&member);
            if (!member.is_leaf) most_below = max(most_below, add_node(member, nodes, leaves));
        }
        for (int axis = 0; axis < 3; ++axis) {
            node.sides[axis][0][slot] = box.low[axis];
            node.sides[axis][1][slot] = box.high[axis];
        }
    }
    nodes[index] = node;
    return most_below + static_cast<int>(members.size());
}

void fill_leaf(std::span<const Part> parts, const LaneBranch& branch, std::size_t index, LaneTree& tree) {
    std::array<std::pair<int, int>, lane_count> room;
    auto* end = room.data();
    branch.for_each_element([&](const ElementBox& found) {
        // Two pieces of one triangle may have come together again.
        const std::pair name(found.part, found.element);
        if (std::find(room.data(), end, name) == end) *end++ = name;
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
        sieve.doubtful |= LaneBits{may_let_through(part) || part.is_lamp} << lane;
        sieve.single_sided |= LaneBits{!part.is_double_sided} << lane;
        sieve.mirrored |= LaneBits{part.keys[0].placement.handedness < 0} << lane;
    }
}

}  // namespace

LaneTree::LaneTree(std::span<const Part> parts, const std::function<bool(const Part&)>& chosen) {
    ElementBoxes boxes = box_triangles(parts, chosen);
    if (boxes.count == 0) return;
    const FoldedTree<LaneRules> folded(std::move(boxes));
    std::vector<const LaneBranch*> branches;
    most_waiting = add_node(folded.root(), nodes, branches);
    leaves.resize(branches.size());
    sieves.resize(branches.size());
    names.resize(branches.size());
    std::vector<float> sizes(branches.size());
    std::ranges::transform(branches, sizes.begin(),
                           [](const LaneBranch* leaf) { return largest(leaf->box.high - leaf->box.low); });
    std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
    usual_leaf_size = sizes[sizes.size() / 2];
    parallel_ranges(branches.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) fill_leaf(parts, *branches[index], index, *this);
    });
}

}  // namespace tondo
