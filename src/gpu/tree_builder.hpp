#pragma once

#include "gpu/wide_tree.hpp"
#include "tondo/memory.hpp"

namespace tondo::gpu {

struct BuiltTree {
    Buffer<WideNode> nodes;
    Buffer<LeafPrimitive> primitives;

    WideTree view() const { return {nodes.empty() ? nullptr : nodes.data(), primitives.data()}; }
};

/// Every instance is copied.
BuiltTree build_triangle_tree(std::span<const Part> parts);
/// Of the points and lines, as large as any of the views makes them.
BuiltTree build_stroke_tree(std::span<const Part> parts, std::span<const StrokeSizes> views);

}  // namespace tondo::gpu
