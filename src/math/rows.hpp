#pragma once

#include "math/lane_memory.hpp"

namespace tondo {

/// The reverse of a `Gather`: writes each lane's four words in a row, the rows `stride` words apart.
TONDO_KERNEL void store_rows(float* first, std::ptrdiff_t stride, const Vec4<Floats>& words) {
    const std::array xz{zip_lo(words.x, words.z), zip_hi(words.x, words.z)};
    const std::array yw{zip_lo(words.y, words.w), zip_hi(words.y, words.w)};
    const std::array rows{zip_lo(xz[0], yw[0]), zip_hi(xz[0], yw[0]), zip_lo(xz[1], yw[1]), zip_hi(xz[1], yw[1])};
    const auto* const bytes = reinterpret_cast<const char*>(rows.data());
#pragma GCC unroll 16
    for (int lane = 0; lane < lane_count; ++lane)
        std::memcpy(first + lane * stride, bytes + lane * sizeof(Vec4f), sizeof(Vec4f));
}

}  // namespace tondo
