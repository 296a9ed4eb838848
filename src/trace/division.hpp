#pragma once

// Divides elements in two by the surface area heuristic, and cuts long triangles where that pays (Stich et al. 2009).

#include "trace/element_boxes.hpp"

namespace tondo {

struct ElementGroup {
    std::span<ElementBox> room;  ///< The elements come first. The rest is for pieces.
    std::size_t count;
    Box box;            ///< Near enough to choose planes by.
    int vain_cuts = 0;  ///< How often in a row cuts were tried on the groups above it, and gained nothing.

    std::span<ElementBox> elements() const { return room.first(count); }
};

/// `group` has more elements than are `tested_together`. The halves take its room, and do not depend on the threads.
std::array<ElementGroup, 2> divide(const ElementGroup& group, std::span<const Part> parts, int tested_together);

/// The same, with no regard to where they are.
std::array<ElementGroup, 2> halve(const ElementGroup& group);

}  // namespace tondo
