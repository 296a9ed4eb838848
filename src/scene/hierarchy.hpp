#pragma once

#include <span>
#include <vector>

#include "tondo/scene.hpp"

namespace tondo {

/// The index of every node, each after its parent's. Throws `Error` if a node is its own ancestor.
std::vector<int> parents_first(std::span<const Node> nodes);

}  // namespace tondo
