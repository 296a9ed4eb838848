#include "gpu/tree_builder.hpp"

#include "base/fail.hpp"
#include "trace/folded_tree.hpp"

namespace tondo::gpu {
namespace {

constexpr int width = 8;

struct Rules {
    static constexpr int width = gpu::width;
    static constexpr int tested_together = 1;
    static constexpr int most_in_leaf = 3;
    static constexpr float test_cost = 0.5F;
};
using Branch = FoldedBranch<Rules>;

LeafPrimitive primitive_of(std::span<const Part> parts, int index, int element) {
    const Part& part = parts[index];
    const int flags =
        (may_let_through(part) ? LeafPrimitive::may_pass : 0) | (part.is_lamp ? LeafPrimitive::is_lamp : 0) |
        (part.is_double_sided ? 0 : LeafPrimitive::is_single_sided) | (part.key_count > 1 ? LeafPrimitive::moves : 0);
    return {corner_of(part.keys[0], element, 0), index, corner_of(part.keys[0], element, 1), element,
            corner_of(part.keys[0], element, 2), flags};
}

class WideTreeWriter {
public:
    WideTreeWriter(std::span<const Part> parts, const Branch& root) : parts_(parts) {
        tree_.nodes.resize(1);
        write(0, root, 1);
    }
    BuiltTree take() { return std::move(tree_); }

private:
    using Slots = std::array<const Branch*, width>;

    /// Each goes to the slot whose corner of the node it lies most towards.
    static Slots arrange(const Branch& parent) {
        std::vector<const Branch*> members;
        parent.spread(width, members);
        Slots slots{};
        while (!members.empty()) {
            std::tuple best{-endless, std::size_t{0}, 0};
            for (std::size_t member = 0; member < members.size(); ++member) {
                const Vec3f offset =
                    members[member]->box.low + members[member]->box.high - parent.box.low - parent.box.high;
                for (int slot = 0; slot < width; ++slot) {
                    const Vec3f corner{(slot & 1) != 0 ? 1.F : -1.F, (slot & 2) != 0 ? 1.F : -1.F,
                                       (slot & 4) != 0 ? 1.F : -1.F};
                    if (slots[slot] == nullptr) best = std::max(best, {dot(offset, corner), member, slot});
                }
            }
            slots[std::get<2>(best)] = members[std::get<1>(best)];
            members.erase(members.begin() + static_cast<std::ptrdiff_t>(std::get<1>(best)));
        }
        return slots;
    }

    static void quantize(const Box& whole, const Slots& slots, WideNode& node) {
        for (int axis = 0; axis < 3; ++axis) {
            const double origin = whole.low[axis];
            const int exponent = std::ilogb(std::max((whole.high[axis] - origin) / 255, 0x1p-60)) + 1;
            node.exponents_and_inner |= as_unsigned(exponent + 127) << 8 * axis;
            std::array<std::uint8_t, std::size_t{2} * width> sides{};
            for (int slot = 0; slot < width; ++slot) {
                if (slots[slot] == nullptr) continue;
                sides[slot] =
                    static_cast<std::uint8_t>(std::floor(std::ldexp(slots[slot]->box.low[axis] - origin, -exponent)));
                sides[width + slot] =
                    static_cast<std::uint8_t>(std::ceil(std::ldexp(slots[slot]->box.high[axis] - origin, -exponent)));
            }
            node.sides[axis] = std::bit_cast<Vec4<std::uint32_t>>(sides);
        }
    }

    void write(std::size_t index, const Branch& branch, int depth) {
        if (depth > WideTree::most_depth) fail("the scene's triangles are nested too deeply for --device cuda");
        const Slots slots = arrange(branch);
        WideNode node{.origin = branch.box.low,
                      .first_child = static_cast<std::uint32_t>(tree_.nodes.size()),
                      .first_primitive = static_cast<std::uint32_t>(tree_.primitives.size())};
        quantize(branch.box, slots, node);
        std::array<std::uint8_t, width> contents{};
        for (int slot = 0; slot < width; ++slot) {
            if (slots[slot] == nullptr) continue;
            if (slots[slot]->is_leaf) {
                contents[slot] =
                    ((1 << slots[slot]->count) - 1) << 5 | (tree_.primitives.size() - node.first_primitive);
                slots[slot]->for_each_element([&](const ElementBox& found) {
                    tree_.primitives.push_back(primitive_of(parts_, found.part, found.element));
                });
            } else {
                contents[slot] = 32 + 24 + slot;
                node.exponents_and_inner |= 1U << (24 + slot);
                tree_.nodes.emplace_back();
            }
        }
        node.contents = std::bit_cast<std::array<std::uint32_t, 2>>(contents);
        tree_.nodes[index] = node;
        for (std::size_t child = node.first_child; const Branch* const member : slots) {
            if (member != nullptr && !member->is_leaf) write(child++, *member, depth + 1);
        }
    }

    std::span<const Part> parts_;
    BuiltTree tree_;
};

BuiltTree build_tree(ElementBoxes boxes) {
    if (boxes.count == 0) return {};
    const std::span<const Part> parts = boxes.parts;
    return WideTreeWriter(parts, FoldedTree<Rules>(std::move(boxes)).root()).take();
}

}  // namespace

BuiltTree build_triangle_tree(std::span<const Part> parts) {
    return build_tree(box_triangles(parts, [](const Part& part) { return part.topology == Topology::triangles; }));
}

BuiltTree build_stroke_tree(std::span<const Part> parts, std::span<const StrokeSizes> views) {
    return build_tree(box_strokes(parts, views));
}

}  // namespace tondo::gpu
