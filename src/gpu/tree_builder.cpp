#include "gpu/tree_builder.hpp"

#include <atomic>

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
        tree_.nodes.resize(root.count);
        tree_.primitives.resize(root.count);
        write(0, root, 0, 1);
        tree_.nodes.resize(node_count_);
    }
    BuiltTree take() { return std::move(tree_); }

private:
    using Slots = std::array<const Branch*, width>;

    /// Each goes to the slot whose corner of the node it lies most towards.
    static Slots arrange(const Branch& parent) {
        std::vector<const Branch*> members;
        members.reserve(width);
        parent.spread(width, members);
        struct Choice {
            float gain;
            int slot;
        };
        Slots slots{};
        const auto best_for = [&](const Branch* member) {
            const Vec3f offset = member->box.low + member->box.high - parent.box.low - parent.box.high;
            Choice best{-endless, 0};
            for (int slot = 0; slot < width; ++slot) {
                const Vec3f corner{(slot & 1) != 0 ? 1.F : -1.F, (slot & 2) != 0 ? 1.F : -1.F,
                                   (slot & 4) != 0 ? 1.F : -1.F};
                if (slots[slot] == nullptr && !(dot(offset, corner) < best.gain)) best = {dot(offset, corner), slot};
            }
            return best;
        };
        std::array<Choice, width> choices{};
        std::ranges::transform(members, choices.begin(), best_for);
        while (!members.empty()) {
            const std::span open(choices.data(), members.size());
            const auto first =
                static_cast<std::size_t>(std::ranges::max_element(open, {}, &Choice::gain) - open.begin());
            // Another may have taken its slot meanwhile.
            if (slots[open[first].slot] != nullptr) {
                open[first] = best_for(members[first]);
                continue;
            }
            slots[open[first].slot] = std::exchange(members[first], members.back());
            open[first] = open.back();
            members.pop_back();
        }
        return slots;
    }

    static void quantize(const Box& whole, const Slots& slots, WideNode& node) {
        for (int axis = 0; axis < 3; ++axis) {
            const double origin = whole.low[axis];
            const int exponent = std::ilogb(std::max((whole.high[axis] - origin) / 255, 0x1p-60)) + 1;
            node.exponents_and_inner |= as_unsigned(exponent + 127) << 8 * axis;
            const double scale = std::ldexp(1.0, -exponent);
            std::array<std::uint8_t, std::size_t{2} * width> sides{};
            for (int slot = 0; slot < width; ++slot) {
                if (slots[slot] == nullptr) continue;
                sides[slot] = static_cast<std::uint8_t>(std::floor((slots[slot]->box.low[axis] - origin) * scale));
                sides[width + slot] =
                    static_cast<std::uint8_t>(std::ceil((slots[slot]->box.high[axis] - origin) * scale));
            }
            node.sides[axis] = std::bit_cast<Vec4<std::uint32_t>>(sides);
        }
    }

    /// The primitives below it start at `next`, with those of its own leaves.
    void write(std::uint32_t index, const Branch& branch, std::uint32_t next, int depth) {
        if (depth > WideTree::most_depth) fail("the scene's triangles are nested too deeply for --device cuda");
        const Slots slots = arrange(branch);
        WideNode node{.origin = branch.box.low, .first_primitive = next};
        quantize(branch.box, slots, node);
        std::array<std::uint8_t, width> contents{};
        Slots inner{};
        std::uint32_t inner_count = 0;
        for (int slot = 0; slot < width; ++slot) {
            if (slots[slot] == nullptr) continue;
            if (slots[slot]->is_leaf) {
                contents[slot] = ((1 << slots[slot]->count) - 1) << 5 | (next - node.first_primitive);
                slots[slot]->for_each_element([&](const ElementBox& found) {
                    tree_.primitives[next++] = primitive_of(parts_, found.part, found.element);
                });
            } else {
                contents[slot] = 32 + 24 + slot;
                node.exponents_and_inner |= 1U << (24 + slot);
                inner[inner_count++] = slots[slot];
            }
        }
        node.contents = std::bit_cast<std::array<std::uint32_t, 2>>(contents);
        node.first_child = inner_count > 0 ? node_count_.fetch_add(inner_count) : 0;
        tree_.nodes[index] = node;

        std::array<std::uint32_t, width> starts{};
        for (std::size_t child = 0; child < inner_count; ++child)
            starts[child] = std::exchange(next, next + inner[child]->count);
        const auto write_child = [&](std::size_t child) {
            write(node.first_child + child, *inner[child], starts[child], depth + 1);
        };
        constexpr int worth_sharing = 4096;
        if (branch.count > worth_sharing) return parallel_for(inner_count, write_child);
        for (std::size_t child = 0; child < inner_count; ++child) write_child(child);
    }

    std::span<const Part> parts_;
    BuiltTree tree_;
    std::atomic<std::uint32_t> node_count_ = 1;  ///< Where a node lies has no bearing on a search.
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
