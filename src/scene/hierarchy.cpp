#include "scene/hierarchy.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tondo {

std::vector<int> parents_first(std::span<const Node> nodes) {
    std::vector<int> order;
    order.reserve(nodes.size());
    // Each node climbs until it meets one that is already listed. Meeting its own trail means a cycle.
    std::vector<int> reached_from(nodes.size(), none);
    for (int start = 0; start < std::ssize(nodes); ++start) {
        const auto listed = std::ssize(order);
        int node = start;
        for (; node != none && reached_from[node] == none; node = nodes[node].parent) {
            reached_from[node] = start;
            order.push_back(node);
        }
        if (node != none && reached_from[node] == start) fail("node {} is its own ancestor: a cycle of nodes", node);
        std::reverse(order.begin() + listed, order.end());
    }
    return order;
}

}  // namespace tondo
