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

/// The even values of two vectors that follow one another, and the odd ones.
TONDO_KERNEL std::array<Ints, 2> unzip(Ints first, Ints second) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
        const auto a = float_from_bits(first).data;
        const auto b = float_from_bits(second).data;
        return std::array{float_bits(Floats(__builtin_shufflevector(a, b, (2 * Lane)...))),
                          float_bits(Floats(__builtin_shufflevector(a, b, (2 * Lane + 1)...)))};
    }(std::make_integer_sequence<int, lane_count>());
}

}  // namespace tondo
