#pragma once

#include "glsl/kernel.hpp"
#include "math/lane_memory.hpp"
#include "tondo/memory.hpp"

namespace tondo::gl {

/// A kernel runs two vectors side by side, for the reason that twins do.
inline constexpr int group_vectors = 2;
inline constexpr int group_lanes = group_vectors * lane_count;

/// One vector's share of a group's slots.
class VectorSlots {
public:
    TONDO_KERNEL explicit VectorSlots(float* first) : first_(first) {}

    TONDO_KERNEL float* at(int slot) const { return first_ + slot * group_lanes; }
    TONDO_KERNEL Floats real(int slot) const { return load(at(slot)); }
    TONDO_KERNEL Ints integer(int slot) const { return float_bits(real(slot)); }
    TONDO_KERNEL void put(int slot, Floats values) const { store(at(slot), values); }
    TONDO_KERNEL void put(int slot, Ints values) const { put(slot, float_from_bits(values)); }
    template <class Vector>
    TONDO_KERNEL void put(int slot, const Vec4<Vector>& values) const {
        put(slot, values.x);
        put(slot + 1, values.y);
        put(slot + 2, values.z);
        put(slot + 3, values.w);
    }

private:
    float* first_;
};

/// The inputs or outputs of one call of a kernel.
class SlotArray {
public:
    static constexpr int max_vectors = 16;
    static constexpr int max_groups = max_vectors / group_vectors;
    static constexpr int max_lanes = max_vectors * lane_count;

    /// Every slot starts as zero.
    void reset(int slots) {
        group_words_ = std::size_t{group_lanes} * slots;
        words_.assign(group_words_ * max_groups + group_lanes, 0);
    }
    float* data() { return words_.data(); }
    TONDO_KERNEL VectorSlots vector(unsigned index) {
        return VectorSlots(data() + index / group_vectors * group_words_ +
                           index % group_vectors * std::size_t{lane_count});
    }

private:
    Buffer<float> words_;
    std::size_t group_words_ = 0;
};

/// Which lanes of each group a kernel is to run.
class GroupLanes {
public:
    GroupLanes() = default;
    /// The first `count`.
    explicit GroupLanes(int count) {
        for (int vector = 0; vector * lane_count < count; ++vector) {
            add(vector, bits_of(first_lanes(count - vector * lane_count)));
        }
    }

    TONDO_KERNEL void add(unsigned vector, LaneBits lanes) {
        bits_[vector / group_vectors] |= lanes << (vector % group_vectors * lane_count);
        group_count_ = vector / group_vectors + 1;
    }
    TONDO_KERNEL LaneBits of_vector(unsigned vector) const {
        return bits_[vector / group_vectors] >> (vector % group_vectors * lane_count) & all_lanes;
    }
    std::span<std::uint32_t> groups() { return std::span(bits_).first(group_count_); }

private:
    std::array<std::uint32_t, SlotArray::max_groups> bits_{};
    unsigned group_count_ = 0;
};

}  // namespace tondo::gl
