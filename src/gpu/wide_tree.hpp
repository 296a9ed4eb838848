#pragma once

// A bounding-volume hierarchy with eight children a node, whose boxes are bytes (Ylitie, Karras and Laine 2017).

#include "trace/stopping.hpp"

namespace tondo::gpu {

/// A ray that rises along the axes in the bits of i meets the children in about the order of their slots xor i, from
/// the highest down.
struct alignas(16) WideNode {
    Vec3f origin;
    /// A byte each: the biased exponent of a step along x, y and z, and a bit for each slot that holds a node.
    std::uint32_t exponents_and_inner;
    std::uint32_t first_child, first_primitive;
    /// A byte a slot. A node has 32 + 24 + its slot. A leaf has 32, 96 or 224 for one to three primitives, plus the
    /// place of its first after `first_primitive`. An empty slot has 0.
    std::array<std::uint32_t, 2> contents;
    /// By axis, in steps from the origin: a byte a slot for the low sides, and then for the high ones.
    std::array<Vec4<std::uint32_t>, 3> sides;
};
static_assert(sizeof(WideNode) == 80);

/// A triangle in the scene's space. A line repeats its second end, and a point is all three corners.
struct alignas(16) LeafPrimitive {
    // The bits of `flags`.
    static constexpr int may_pass = 1;  ///< `may_let_through` its part.
    static constexpr int is_lamp = 2;
    static constexpr int is_single_sided = 4;
    static constexpr int moves = 8;  ///< Its corners are its part's.

    Vec3f a;
    std::int32_t part;
    Vec3f b;
    std::int32_t element;
    Vec3f c;
    std::int32_t flags;
};

struct WideTree {
    static constexpr int most_depth = 40;

    const WideNode* nodes = nullptr;  ///< The root is first. Null if the tree is empty.
    const LeafPrimitive* primitives = nullptr;
};

}  // namespace tondo::gpu
