// Embree builds a binary tree, which is then folded into the wide tree of least expected cost (Ylitie et al. 2017).

#include "gpu/tree_builder.hpp"

#include <functional>

#include "base/parallel.hpp"
#include "trace/embree.hpp"

namespace tondo::gpu {
namespace {

/// While it splits, Embree counts in the top bits.
unsigned part_of(const RTCBuildPrimitive& primitive) { return primitive.geomID & ~0U >> 5; }

constexpr int width = 8;
constexpr int most_in_leaf = 3;
/// For a node's 1.
constexpr float primitive_cost = 0.5F;

struct Box {
    Vec3f low{endless, endless, endless};
    Vec3f high{-endless, -endless, -endless};

    void add(const Box& other) {
        for (int axis = 0; axis < 3; ++axis)
            low[axis] = min(low[axis], other.low[axis]), high[axis] = max(high[axis], other.high[axis]);
    }
    void add(const Vec3f& center, float radius = 0) { add(Box{center - radius, center + radius}); }
    float half_area() const {
        const Vec3f size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
    static Box of(const RTCBuildPrimitive& given) {
        return {{given.lower_x, given.lower_y, given.lower_z}, {given.upper_x, given.upper_y, given.upper_z}};
    }
};

struct Branch {
    Box box;
    std::array<const Branch*, 2> children{};  ///< Null for a single primitive,
    int part = 0, element = 0;                ///< which is this one.
    int count = 1;
    bool is_leaf = true;  ///< If it takes one slot.
    /// By the slots that it may take, less one: the least cost, and how many of them its first child then takes; 0 if
    /// it takes just one itself. The last entry is for a node of its own.
    std::array<float, width> costs{};
    std::array<std::uint8_t, width> first_slots{};

    void weigh() {
        const auto& [first, second] = children;
        box = first->box;
        box.add(second->box);
        count = first->count + second->count;
        costs.fill(endless);
        for (int slots = 2; slots <= width; ++slots) {
            for (int taken = 1; taken < slots; ++taken) {
                const float cost = first->costs[taken - 1] + second->costs[slots - taken - 1];
                if (taken > 1 && cost >= costs[slots - 1]) continue;
                costs[slots - 1] = cost;
                first_slots[slots - 1] = taken;
            }
        }
        const float as_leaf = box.half_area() * primitive_cost * to_float(count);
        const float as_node = box.half_area() + costs.back();
        is_leaf = count <= most_in_leaf && as_leaf <= as_node;
        costs[0] = is_leaf ? as_leaf : as_node;
        for (int slots = 2; slots < width; ++slots) {
            if (costs[slots - 1] < costs[0]) continue;
            costs[slots - 1] = costs[0];
            first_slots[slots - 1] = 0;
        }
    }

    /// Appends what is to stand in at most that many slots.
    void spread(int slots, std::vector<const Branch*>& members) const {
        const int taken = first_slots[slots - 1];
        if (taken == 0) return members.push_back(this);
        children[0]->spread(taken, members);
        children[1]->spread(slots - taken, members);
    }
};

LeafPrimitive primitive_of(std::span<const Part> parts, int index, int element) {
    const Part& part = parts[index];
    const int flags =
        (may_let_through(part) ? LeafPrimitive::may_pass : 0) | (part.is_lamp ? LeafPrimitive::is_lamp : 0) |
        (part.is_double_sided ? 0 : LeafPrimitive::is_single_sided) | (part.key_count > 1 ? LeafPrimitive::moves : 0);
    return {corner_of(part.keys[0], element, 0), index, corner_of(part.keys[0], element, 1), element,
            corner_of(part.keys[0], element, 2), flags};
}

/// Gives each side of a plane the box of what the triangle has there.
void split_triangle(const RTCBuildPrimitive* given, unsigned axis_number, float place, RTCBounds* before,
                    RTCBounds* after, void* parts) {
    const Part& part = static_cast<const Part*>(parts)[part_of(*given)];
    const auto axis = static_cast<int>(axis_number);
    const Box whole = Box::of(*given);
    std::array<Box, 2> sides;
    for (int corner = 0; corner < 3; ++corner) {
        const Vec3f from = corner_of(part.keys[0], static_cast<int>(given->primID), corner);
        const Vec3f to = corner_of(part.keys[0], static_cast<int>(given->primID), (corner + 1) % 3);
        sides[from[axis] < place ? 0 : 1].add(from);
        if ((from[axis] < place) == (to[axis] < place)) continue;
        const Vec3f crossing = mix(from, to, (place - from[axis]) / (to[axis] - from[axis]));
        for (Box& side : sides) side.add(crossing, 0x1p-21F * (length(from) + length(to)));
    }
    if (part.key_count > 1) sides = {whole, whole};
    sides[0].high[axis] = sides[1].low[axis] = place;
    const auto within = [&](const Box& side) {
        return RTCBounds{
            max(side.low.x, whole.low.x),   max(side.low.y, whole.low.y),   max(side.low.z, whole.low.z),   0,
            min(side.high.x, whole.high.x), min(side.high.y, whole.high.y), min(side.high.z, whole.high.z), 0};
    };
    *before = within(sides[0]);
    *after = within(sides[1]);
}

Branch* new_branch(RTCThreadLocalAllocator allocator) {
    return new (Embree::shared().rtcThreadLocalAlloc(allocator, sizeof(Branch), alignof(Branch))) Branch;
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

    void write_primitives(const Branch& branch) {
        if (branch.children[0] == nullptr)
            return tree_.primitives.push_back(primitive_of(parts_, branch.part, branch.element));
        for (const Branch* const child : branch.children) write_primitives(*child);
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
                write_primitives(*slots[slot]);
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

/// Of the parts that `are_triangles`, or of the others. `radius(part, corner)` grows a primitive's box.
BuiltTree build_tree(std::span<const Part> parts, bool are_triangles, bool may_split,
                     const std::function<float(const Part&, const Vec3f&)>& radius) {
    std::vector<std::size_t> firsts{0};
    for (const Part& part : parts)
        firsts.push_back(firsts.back() +
                         ((part.topology == Topology::triangles) == are_triangles ? part.element_count : 0));
    const std::size_t count = firsts.back();
    if (count == 0) return {};
    Buffer<RTCBuildPrimitive> primitives(may_split ? count + count / 2 + 64 : count);
    parallel_ranges(count, 1 << 14, [&](std::size_t begin, std::size_t end) {
        auto part = static_cast<unsigned>(std::ranges::upper_bound(firsts, begin) - firsts.begin() - 1);
        for (std::size_t index = begin; index < end; ++index) {
            while (firsts[part + 1] <= index) ++part;
            const auto element = static_cast<int>(index - firsts[part]);
            Box box;
            for (const PartKey& key : std::span(parts[part].keys, parts[part].key_count)) {
                for (int corner = 0; corner < 3; ++corner)
                    box.add(corner_of(key, element, corner), radius(parts[part], corner_of(key, element, corner)));
            }
            primitives[index] = {box.low.x,  box.low.y,  box.low.z,  part,
                                 box.high.x, box.high.y, box.high.z, as_unsigned(element)};
        }
    });

    const Embree& embree = Embree::shared();
    const EmbreeOwner<RTCDevice> device(embree.rtcNewDevice(nullptr));
    embree.check(device.get());
    const EmbreeOwner<RTCBVH> memory(embree.rtcNewBVH(device.get()));
    embree.check(device.get());
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = may_split ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxDepth = 64;
    arguments.maxLeafSize = 1;
    arguments.bvh = memory.get();
    arguments.primitives = primitives.data();
    arguments.primitiveCount = count;
    arguments.primitiveArrayCapacity = primitives.size();
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned /*count*/, void* /*parts*/) -> void* {
        return new_branch(allocator);
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned /*count*/, void* /*parts*/) {
        Branch& branch = *static_cast<Branch*>(node);
        branch.children = {static_cast<const Branch*>(children[0]), static_cast<const Branch*>(children[1])};
        branch.weigh();
    };
    arguments.setNodeBounds = [](void* /*node*/, const RTCBounds** /*bounds*/, unsigned /*count*/, void* /*parts*/) {};
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* given, std::size_t /*count*/,
                              void* /*parts*/) -> void* {
        Branch* const leaf = new_branch(allocator);
        *leaf = {.box = Box::of(*given), .part = as_signed(part_of(*given)), .element = as_signed(given->primID)};
        leaf->costs.fill(leaf->box.half_area() * primitive_cost);
        return leaf;
    };
    arguments.splitPrimitive = may_split ? split_triangle : nullptr;
    arguments.userPtr = const_cast<Part*>(parts.data());

    const Branch* root = nullptr;
    lend_threads([&] { root = static_cast<const Branch*>(embree.rtcBuildBVH(&arguments)); });
    embree.check(device.get());
    return WideTreeWriter(parts, *root).take();
}

}  // namespace

BuiltTree build_triangle_tree(std::span<const Part> parts) {
    // Thin glass that stood in two leaves would tint a shadow ray twice.
    const bool may_split =
        std::ranges::none_of(parts, [](const Part& part) { return part.material->features.has(Feature::thin_glass); });
    return build_tree(parts, true, may_split, [](const Part& /*part*/, const Vec3f& /*corner*/) { return 0.F; });
}

BuiltTree build_stroke_tree(std::span<const Part> parts, std::span<const StrokeSizes> views) {
    return build_tree(parts, false, false, [&](const Part& part, const Vec3f& corner) {
        float radius = 0;
        for (const StrokeSizes& view : views) radius = max(radius, view.radius_at(corner, part.topology));
        return radius;
    });
}

}  // namespace tondo::gpu
