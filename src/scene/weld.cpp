#include "scene/weld.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/parallel.hpp"

namespace tondo {
namespace {

constexpr std::size_t vertices_per_weld = 1 << 15;
constexpr std::uint32_t vacant = std::numeric_limits<std::uint32_t>::max();

/// Bits rather than numbers, so that NaNs weld too and cannot pile up in one place of the table.
using Key = std::array<std::uint64_t, 4>;

Key key_of(const Vec3f& position, const Vec3f& normal, const Vec2f& uv) {
    std::array values{position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    for (float& value : values) value += 0.0F;  // Turns -0 into 0.
    return std::bit_cast<Key>(values);
}

/// Multiplies by 2^64 over the golden ratio, and folds the well-mixed high bits down.
std::uint32_t hash_of(const Key& key) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : key) {
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32U;
    }
    return static_cast<std::uint32_t>(hash * 0x9E3779B97F4A7C15U >> 32U);
}

}  // namespace

std::vector<std::uint32_t> weld(std::span<const Vec3f> positions, std::span<const Vec3f> normals,
                                std::span<const Vec2f> uvs) {
    const auto key = [&](std::size_t vertex) {
        return key_of(positions[vertex], normals.empty() ? Vec3f{} : normals[vertex],
                      uvs.empty() ? Vec2f{} : uvs[vertex]);
    };
    std::vector<std::uint32_t> hashes(positions.size());
    parallel_ranges(hashes.size(), vertices_per_weld, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) hashes[vertex] = hash_of(key(vertex));
    });

    // Open addressing with linear probing, in a table that stays at most half full.
    std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size()), vacant);
    const std::size_t mask = table.size() - 1;
    std::vector<std::uint32_t> firsts(positions.size());
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
        const auto differs = [&](std::uint32_t other) {
            return hashes[other] != hashes[vertex] || key(other) != key(vertex);
        };
        std::size_t slot = hashes[vertex] & mask;
        while (table[slot] != vacant && differs(table[slot])) slot = (slot + 1) & mask;
        if (table[slot] == vacant) table[slot] = vertex;
        firsts[vertex] = table[slot];
    }
    return firsts;
}

bool is_closed(const Primitive& primitive) {
    const std::vector<std::uint32_t> firsts = weld(primitive.positions);
    std::vector<std::uint64_t> rising;
    std::vector<std::uint64_t> falling;
    for (std::size_t corner = 0; corner < primitive.indices.size(); ++corner) {
        const std::uint64_t from = firsts[primitive.indices[corner]];
        const std::uint64_t to = firsts[primitive.indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
        if (from != to) (from < to ? rising : falling).push_back(std::min(from, to) << 32U | std::max(from, to));
    }
    std::ranges::sort(rising);
    std::ranges::sort(falling);
    return rising == falling;
}

}  // namespace tondo
