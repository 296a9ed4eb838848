#pragma once

// A bounding-volume hierarchy of still triangles that is as wide as a vector: a ray meets all the boxes of a node, or
// all the triangles of a leaf, in one step.

#include "trace/element_boxes.hpp"

namespace tondo {

struct LaneTree {
    template <class T>
    using Row = std::array<T, lane_count>;

    /// A node's index, or the complement of a leaf's.
    using Item = std::int32_t;

    /// An empty slot has its box inside out.
    struct alignas(Floats) Node {
        std::array<std::array<Row<float>, 2>, 3> sides;  ///< By axis, the low and the high.
        Row<Item> children;
    };

    /// An empty lane is not a number.
    struct alignas(Floats) Leaf {
        std::array<std::array<Row<float>, 3>, 3> corners;  ///< By axis and corner.
    };

    /// The triangles of a leaf that a ray may pass through.
    struct Sieve {
        LaneBits doubtful;
        LaneBits dimming;
        LaneBits single_sided;  ///< The camera's rays pass their backs.
        LaneBits mirrored;
    };

    Buffer<Node> nodes;
    Buffer<Leaf> leaves;
    Buffer<Sieve> sieves;
    Buffer<Row<Vec2<std::int32_t>>> names;  ///< Each triangle's part and element. They rise within a leaf.
    float usual_leaf_size = 0;
    int most_waiting = 0;  ///< Items, in a search in depth.

    /// Appends a tree of triangles whose parts have one key, with its root first.
    void add(ElementBoxes boxes);
};

}  // namespace tondo
