#pragma once

// Reads from tables by an index in each lane. lane_memory.hpp has the same for vectors.

#include "math/twins.hpp"

namespace tondo {

/// A table that is small enough to be read with a shuffle.
template <class T>
using SmallTable = std::array<T, 16>;

template <class T>
TONDO_KERNEL T look_up(const SmallTable<T>& table, std::int32_t index) {
    return table[index];
}

/// Whether a gather's lanes are so often all at one place that it pays to check, or always agree in groups of four.
/// Those that are often together read whole rows of a table, which lie at multiples of 16 bytes.
enum class Lanes : std::uint8_t { scattered, often_together, in_fours };

/// Where each lane is to read: an unsigned offset in four-byte words. A lane reads four words in a row, and the rows
/// are transposed, which takes a fraction of the time of four hardware gathers.
template <IntLane Int, Lanes Hint = Lanes::scattered>
class Gather;

template <Lanes Hint>
class Gather<std::int32_t, Hint> {
public:
    TONDO_KERNEL explicit Gather(std::int32_t offset) : offset_(static_cast<std::uint32_t>(offset)) {}

    TONDO_KERNEL Vec4f floats(const void* base) const {
#ifdef __CUDA_ARCH__
        const float* const words = static_cast<const float*>(base) + offset_;
        if constexpr (Hint == Lanes::often_together)
            return std::bit_cast<Vec4f>(__ldg(reinterpret_cast<const float4*>(words)));
        return {__ldg(words), __ldg(words + 1), __ldg(words + 2), __ldg(words + 3)};
#else
        Vec4f row;
        std::memcpy(&row, static_cast<const float*>(base) + offset_, sizeof row);
        return row;
#endif
    }
    TONDO_KERNEL Vec4<std::int32_t> ints(const void* base) const {
        return std::bit_cast<Vec4<std::int32_t>>(floats(base));
    }

private:
    std::uint32_t offset_;
};

}  // namespace tondo
