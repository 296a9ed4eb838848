#pragma once

#include "trace/folded_tree.hpp"
#include "trace/lane_tree.hpp"

namespace tondo {

/// Appends the node and all below it, and lists the branches that are to be the leaves from `first_leaf` on. Returns
/// `LaneTree::most_waiting`.
template <class Branch>
int add_node(const Branch& branch, Buffer<LaneTree::Node>& nodes, std::vector<const Branch*>& leaves,
             std::size_t first_leaf) {
    const std::size_t index = nodes.size();
    nodes.emplace_back();
    std::vector<const Branch*> members;
    branch.spread(lane_count, members);
    LaneTree::Node node{};
    int most_below = 0;
    for (std::size_t slot = 0; slot < lane_count; ++slot) {
        Box box = Box::empty();
        if (slot < members.size()) {
            const Branch& member = *members[slot];
            const float reach = max(largest(member.box.high), largest(-member.box.low));
            box = {member.box.low - box_slack * reach, member.box.high + box_slack * reach};
            node.children[slot] =
                static_cast<LaneTree::Item>(member.is_leaf ? ~(first_leaf + leaves.size()) : nodes.size());
            if (member.is_leaf) leaves.push_back(&member);
            if (!member.is_leaf) most_below = max(most_below, add_node(member, nodes, leaves, first_leaf));
        }
        for (int axis = 0; axis < 3; ++axis) {
            node.sides[axis][0][slot] = box.low[axis];
            node.sides[axis][1][slot] = box.high[axis];
        }
    }
    nodes[index] = node;
    return most_below + static_cast<int>(members.size());
}

}  // namespace tondo
