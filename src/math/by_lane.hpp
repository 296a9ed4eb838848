#pragma once

#include "math/lane_memory.hpp"

namespace tondo {

/// A twin's lanes, to be read and written one by one.
template <class T>
struct alignas(Floats) ByLane : std::array<T, twin_lane_count> {
    TONDO_KERNEL void set(const Twin<VectorOf<T>>& values) { store(this->data(), values); }
    TONDO_KERNEL Twin<VectorOf<T>> all() const { return load_twin(this->data()); }
};

TONDO_KERNEL TwinMask twin_mask(LaneBits lanes) {
    return {Mask::from_mask(lanes & all_lanes), Mask::from_mask(lanes >> lane_count)};
}

/// Those of `lanes` for which `test(lane)` holds. It takes no branch on the answers.
template <class Test>
TONDO_KERNEL LaneBits those_that(LaneBits lanes, const Test& test) {
    LaneBits passed = 0;
    for_each_lane(lanes,
                  [&](std::size_t lane) __attribute__((always_inline)) { passed |= LaneBits{test(lane)} << lane; });
    return passed;
}

}  // namespace tondo
