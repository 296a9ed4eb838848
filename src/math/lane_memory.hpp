#pragma once

// Ways between memory and lanes.

#include <array>
#include <cstring>

#include "math/gather.hpp"

namespace tondo {

#if TONDO_HAS_VECTORS
template <class T>
using VectorOf = xsimd::batch<T>;

template <class T>
TONDO_KERNEL VectorOf<T> load(const T* values) {
    return VectorOf<T>::load_unaligned(values);
}

template <class T>
TONDO_KERNEL void store(T* values, VectorOf<T> vector) {
    vector.store_unaligned(values);
}

template <class T>
TONDO_KERNEL Twin<VectorOf<T>> load_twin(const T* values) {
    return {load(values), load(values + lane_count)};
}

template <class T>
TONDO_KERNEL void store(T* values, const Twin<VectorOf<T>>& twin) {
    store(values, twin.first);
    store(values + lane_count, twin.second);
}

template <class T>
TONDO_KERNEL VectorOf<T> convert_lanes(Ints values) {
    return xsimd::batch_cast<T>(values);
}

/// A vector's lanes, put in memory to be read one by one.
template <class T>
struct LaneArray {
    alignas(VectorOf<T>) std::array<T, lane_count> values;

    LaneArray() = default;
    TONDO_KERNEL LaneArray(VectorOf<T> vector) {
        store(values.data(), vector);
        asm("" : "+m"(values));  // Else the compiler extracts each lane from the register, which is slower.
    }
    TONDO_KERNEL T operator[](int lane) const { return values[lane]; }
};

template <class T>
TONDO_KERNEL LaneArray<T> lanes_of(VectorOf<T> vector) {
    return vector;
}

template <class T>
TONDO_KERNEL Vec3<T> lane_of(const Vec3<LaneArray<T>>& vectors, int lane) {
    return {vectors.x[lane], vectors.y[lane], vectors.z[lane]};
}

template <class T>
TONDO_KERNEL VectorOf<T> look_up(const SmallTable<T>& table, Ints index) {
#if XSIMD_WITH_AVX512F
    return xsimd::bitwise_cast<T>(
        Ints(_mm512_permutexvar_epi32(index, xsimd::bitwise_cast<std::int32_t>(load(table.data())))));
#elif XSIMD_WITH_AVX2
    const auto half = [&](int first) {
        return Floats(_mm256_permutevar8x32_ps(xsimd::bitwise_cast<float>(load(&table[first])), index));
    };
    return xsimd::bitwise_cast<T>(select(as_mask(index > 7), half(8), half(0)));
#else
    return VectorOf<T>::gather(table.data(), index);
#endif
}

template <class T>
TONDO_KERNEL Twin<VectorOf<T>> look_up(const SmallTable<T>& table, const TwinInts& index) {
    return {look_up(table, index.first), look_up(table, index.second)};
}

template <Lanes Hint>
class Gather<Ints, Hint> {
public:
    TONDO_KERNEL explicit Gather(Ints offsets)
        : offsets_(xsimd::bitwise_cast<std::uint32_t>(offsets)),
          uniform_(Hint == Lanes::often_together && all(offsets == first_lane(offsets))) {}

    TONDO_KERNEL Vec4<Floats> floats(const void* base) const {
        const auto* const words = static_cast<const float*>(base);
        if (Hint == Lanes::often_together && uniform_) {
            const auto word = [&](int index) { return float_from_bytes(words + offsets_[0] + index); };
            return {word(0), word(1), word(2), word(3)};
        }
        if constexpr (Hint == Lanes::in_fours) {
            const Floats row = rows<0>(words);
            return {pick<0, 0, 0, 0>(row, row), pick<1, 1, 1, 1>(row, row), pick<2, 2, 2, 2>(row, row),
                    pick<3, 3, 3, 3>(row, row)};
        }
        return transpose_quads({rows<0>(words), rows<1>(words), rows<2>(words), rows<3>(words)});
    }

    TONDO_KERNEL Vec4<Ints> ints(const void* base) const {
        const Vec4<Floats> row = floats(base);
        return {float_bits(row.x), float_bits(row.y), float_bits(row.z), float_bits(row.w)};
    }

private:
    TONDO_KERNEL static float float_from_bytes(const void* bytes) {
        float value;
        std::memcpy(&value, bytes, sizeof value);
        return value;
    }

    /// The rows of lanes `First`, `First` + 4, ..., side by side.
    template <int First>
    TONDO_KERNEL Floats rows(const float* words) const {
#if XSIMD_WITH_AVX512F
        const auto row = [&](int lane) { return _mm_loadu_ps(words + offsets_[First + lane]); };
        const __m512 two = _mm512_insertf32x4(_mm512_castps128_ps512(row(0)), row(4), 1);
        return _mm512_insertf32x4(_mm512_insertf32x4(two, row(8), 2), row(12), 3);
#elif XSIMD_WITH_AVX
        return _mm256_loadu2_m128(words + offsets_[First + 4], words + offsets_[First]);
#else
        return load(words + offsets_[First]);
#endif
    }

    /// Transposes the 4x4 matrix in each group of four lanes.
    TONDO_KERNEL static Vec4<Floats> transpose_quads(const Vec4<Floats>& rows) {
        const Floats low_xy = pick<0, 1, 0, 1>(rows.x, rows.y);
        const Floats low_zw = pick<2, 3, 2, 3>(rows.x, rows.y);
        const Floats high_xy = pick<0, 1, 0, 1>(rows.z, rows.w);
        const Floats high_zw = pick<2, 3, 2, 3>(rows.z, rows.w);
        return {pick<0, 2, 0, 2>(low_xy, high_xy), pick<1, 3, 1, 3>(low_xy, high_xy), pick<0, 2, 0, 2>(low_zw, high_zw),
                pick<1, 3, 1, 3>(low_zw, high_zw)};
    }

    /// In each group of four lanes, two of `a` and then two of `b`.
    template <int A0, int A1, int B0, int B1>
    TONDO_KERNEL static Floats pick(Floats a, Floats b) {
        return [&]<int... Indices>(std::integer_sequence<int, Indices...>) {
            constexpr auto source = [](int lane) {
                return lane / 4 * 4 + std::array{A0, A1, B0 + lane_count, B1 + lane_count}[lane % 4];
            };
            return Floats(
                __builtin_shufflevector(a.data, b.data, std::integral_constant<int, source(Indices)>::value...));
        }(std::make_integer_sequence<int, lane_count>());
    }

    LaneArray<std::uint32_t> offsets_;
    bool uniform_;
};

template <Lanes Hint>
class Gather<TwinInts, Hint> {
public:
    TONDO_KERNEL explicit Gather(const TwinInts& offsets) : first_(offsets.first), second_(offsets.second) {}

    TONDO_KERNEL Vec4<TwinFloats> floats(const void* base) const {
        return zip(first_.floats(base), second_.floats(base));
    }
    TONDO_KERNEL Vec4<TwinInts> ints(const void* base) const { return zip(first_.ints(base), second_.ints(base)); }

private:
    template <class Half>
    TONDO_KERNEL static Vec4<Twin<Half>> zip(const Vec4<Half>& a, const Vec4<Half>& b) {
        return {{a.x, b.x}, {a.y, b.y}, {a.z, b.z}, {a.w, b.w}};
    }

    Gather<Ints, Hint> first_, second_;
};

/// Starts to bring the words at `offsets` into the cache.
TONDO_KERNEL void prefetch(const std::int32_t* base, const TwinInts& offsets) {
    for (const LaneArray<std::int32_t>& half : {lanes_of(offsets.first), lanes_of(offsets.second)}) {
#pragma GCC unroll 16
        for (int lane = 0; lane < lane_count; ++lane) __builtin_prefetch(base + static_cast<std::uint32_t>(half[lane]));
    }
}

/// The same for a run of bytes.
TONDO_KERNEL void prefetch(const void* start, std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t at = 0; at < bytes; at += cache_line) __builtin_prefetch(static_cast<const char*>(start) + at);
}

/// The same for a tile's rows of `width` values, since the processor does not foresee the order of blocks.
template <class T>
TONDO_KERNEL void prefetch_rows(const T* corner, int width, int height, std::ptrdiff_t pitch) {
    for (int y = 0; y < height; ++y) prefetch(corner + y * pitch, sizeof(T) * width);
}

/// Moves chosen lanes to the front of a vector, and back.
class LaneSelection {
public:
    TONDO_KERNEL explicit LaneSelection(LaneBits lanes) : lanes_(lanes) {}

    TONDO_KERNEL int count() const { return std::popcount(lanes_); }

    /// The chosen lanes in order; the rest of the result is unspecified.
    TONDO_KERNEL Floats pack(Floats values) const {
#if XSIMD_WITH_AVX512F
        return _mm512_mask_compress_ps(values, static_cast<__mmask16>(lanes_), values);
#else
        return shuffle(values, orders[lanes_].pack);
#endif
    }
    TONDO_KERNEL Ints pack(Ints values) const { return float_bits(pack(float_from_bits(values))); }

    /// The first of `values` in the chosen lanes, and `others` in the rest.
    TONDO_KERNEL Floats unpack(Floats values, Floats others) const {
#if XSIMD_WITH_AVX512F
        return _mm512_mask_expand_ps(others, static_cast<__mmask16>(lanes_), values);
#else
        return select(Mask::from_mask(lanes_), shuffle(values, orders[lanes_].unpack), others);
#endif
    }

private:
#if !XSIMD_WITH_AVX512F
    using Order = std::array<std::uint8_t, lane_count>;
    struct Orders {
        Order pack, unpack;
    };
    static constexpr auto orders = [] {
        std::array<Orders, all_lanes + 1> table{};
        for (LaneBits lanes = 0; lanes <= all_lanes; ++lanes) {
            for (std::uint8_t lane = 0, place = 0; lane < lane_count; ++lane) {
                if ((lanes >> lane & 1) == 0) continue;
                table[lanes].unpack[lane] = place;
                table[lanes].pack[place++] = lane;
            }
        }
        return table;
    }();

    TONDO_KERNEL static Floats shuffle(Floats values, const Order& order) {
#if XSIMD_WITH_AVX2
        return _mm256_permutevar8x32_ps(values, _mm256_cvtepu8_epi32(_mm_loadu_si64(order.data())));
#else
        return xsimd::swizzle(values, VectorOf<std::uint32_t>::load_unaligned(order.data()));
#endif
    }
#endif

    LaneBits lanes_;
};

#endif

}  // namespace tondo
