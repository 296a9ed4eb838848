#pragma once

#include "trace/probes.hpp"

namespace tondo {

/// Each ray's stack of the items that it has still to enter. With `NearestFirst`, each has a key: the bits of the
/// distance at which the ray enters it.
template <bool NearestFirst>
class Agenda {
public:
    /// `memory` is for it alone while it lives.
    TONDO_KERNEL Agenda(int most_waiting, LaneBits rays, Buffer<std::int32_t>& memory)
        : pitch_((crowded + most_waiting + 3 * lane_count) | lane_count) {
        memory.resize(std::size_t{2} * twin_lane_count * pitch_);
        items_ = memory.data();
        keys_ = items_ + std::ptrdiff_t{twin_lane_count} * pitch_;
        bottoms_.set(twin_lane_indices() * pitch_ + lane_count);
        tops_ = bottoms_;
        if constexpr (NearestFirst)
            for_each_lane(rays, [&](int ray) {
                store(keys_ + bottoms_[ray] - lane_count, Ints(std::numeric_limits<int>::max()));
            });
    }

    /// Adds the children of `node` that the ray meets.
    TONDO_KERNEL void add(std::size_t ray, const Probes& probes, const LaneTree::Node& node) {
        Floats entries;
        const LaneSelection chosen(probes.meet(node, ray, entries));
        const int top = std::exchange(tops_[ray], tops_[ray] + chosen.count());
        store(items_ + top, chosen.pack(load(node.children.data())));
        if constexpr (NearestFirst) store(keys_ + top, chosen.pack(float_bits(entries)));
    }

    /// Returns whether there was an item that is not beyond `far`. It is the nearest among the last vector of them.
    TONDO_KERNEL bool take(std::size_t ray, float far, LaneTree::Item& item) {
        std::ptrdiff_t top = tops_[ray];
        if constexpr (!NearestFirst) {
            item = items_[tops_[ray] = static_cast<int>(top - 1)];
            return top > bottoms_[ray];
        }
        // The low bits of a key are replaced by its depth in the stack.
        constexpr int depth_bits = lane_count - 1;
        const std::int32_t limit = float_bits(far) | depth_bits;
        std::int32_t key = 0;
        for (;; top -= lane_count) {
            key = least_lane((load(keys_ + top - lane_count) & ~depth_bits) | (depth_bits - lane_indices()));
            if (top - bottoms_[ray] <= lane_count) [[likely]]
                break;
            if (key > limit) continue;
            if (top - bottoms_[ray] > crowded) key &= ~depth_bits;
            break;
        }
        const std::ptrdiff_t place = --top - (key & depth_bits);
        item = std::exchange(items_[place], items_[top]);
        keys_[place] = keys_[top];
        tops_[ray] = static_cast<int>(top);
        return key <= limit;
    }

private:
    /// With more items than this, the last is taken and not the nearest, which bounds their number.
    static constexpr int crowded = 48;

    int pitch_;
    LaneTree::Item* items_;
    std::int32_t* keys_;
    ByLane<int> bottoms_, tops_;
};

}  // namespace tondo
