#pragma once

// A bounding-volume hierarchy of still triangles that is as wide as a vector: a ray meets all the boxes of a node, or
// all the triangles of a leaf, in one step.

#include <functional>

#include "tondo/memory.hpp"
#include "trace/stopping.hpp"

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
        LaneBits doubtful;      ///< Lamps, and what `may_let_through`.
        LaneBits single_sided;  ///< The camera's rays pass their backs.
        LaneBits mirrored;
    };

    /// Rounding moves a point by less than this share of its largest coordinate, so boxes and rays are widened by it.
    static constexpr float slack = 0x1p-20F;

    Buffer<Node> nodes;  ///< The root is first. There are none if there are no triangles.
    Buffer<Leaf> leaves;
    Buffer<Sieve> sieves;
    Buffer<Row<Vec2<std::int32_t>>> names;  ///< Each triangle's part and element.
    float usual_leaf_size = 0;
    int most_waiting = 0;  ///< Items, in a search in depth.

    /// Of the parts that are `chosen`, which have one key.
    LaneTree(std::span<const Part> parts, const std::function<bool(const Part&)>& chosen);
};

}  // namespace tondo
