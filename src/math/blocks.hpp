#pragma once

// A block is a small rectangle of pixels, one to a lane, row by row.

#include "math/lane_memory.hpp"

namespace tondo {

inline constexpr int block_width = lane_count >= 8 ? 4 : 2;
inline constexpr int block_height = lane_count / block_width;
inline constexpr int block_width_log2 = std::countr_zero(unsigned{block_width});
inline constexpr int block_height_log2 = std::countr_zero(unsigned{block_height});

/// Each lane's column, and row, in its block.
TONDO_KERNEL Ints lane_columns() { return lane_indices() & (block_width - 1); }
TONDO_KERNEL Ints lane_rows() { return lane_indices() >> block_width_log2; }

/// Reorders a block so that each four lanes are a square of pixels, row by row. Doing it twice undoes it.
TONDO_KERNEL Ints in_quads(Ints pixels) {
    struct Order {
        static constexpr unsigned get(unsigned lane, unsigned /*count*/) {
            return block_width == 2 ? lane : (lane & ~6U) | (lane & 2U) << 1U | (lane & 4U) >> 1U;
        }
    };
    return xsimd::swizzle(pixels, xsimd::make_batch_constant<std::uint32_t, Order, Ints::arch_type>());
}

/// The largest of each four lanes, in all four.
TONDO_KERNEL Ints largest_of_quads(Ints values) {
    constexpr auto lanes = xsimd::make_iota_batch_constant<std::uint32_t, Ints::arch_type>();
    const Ints of_rows = max(values, xsimd::swizzle(values, lanes ^ xsimd::make_batch_constant<std::uint32_t, 1>()));
    return max(of_rows, xsimd::swizzle(of_rows, lanes ^ xsimd::make_batch_constant<std::uint32_t, 2>()));
}

/// Reads a whole block of four-byte pixels from an image whose rows are `pitch` bytes apart.
template <class T>
TONDO_KERNEL VectorOf<T> load_block(const void* corner, std::ptrdiff_t pitch) {
    std::array<T, lane_count> values;
#pragma GCC unroll 4
    for (int row = 0; row < block_height; ++row) {
        std::memcpy(&values[row * block_width], static_cast<const char*>(corner) + row * pitch,
                    sizeof(T) * block_width);
    }
    return load(values.data());
}

/// Writes a whole block of four-byte pixels into an image whose rows are `pitch` bytes apart.
template <class T>
TONDO_KERNEL void store_block(void* corner, std::ptrdiff_t pitch, VectorOf<T> pixels) {
    std::array<T, lane_count> values;
    store(values.data(), pixels);
#pragma GCC unroll 4
    for (int row = 0; row < block_height; ++row) {
        std::memcpy(static_cast<char*>(corner) + row * pitch, &values[row * block_width], sizeof(T) * block_width);
    }
}

}  // namespace tondo
