#include "prepare/spatial_order.hpp"

#include <array>
#include <numeric>

#include "base/parallel.hpp"
#include "math/vectors.hpp"
#include "scene/finite.hpp"

namespace tondo {
namespace {

constexpr int axis_bits = 10;

struct Keyed {
    std::uint32_t key;
    std::uint32_t element;
};

/// Puts two zeros after each of ten bits.
std::uint32_t spread_bits(std::uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

void radix_sort(Buffer<Keyed>& items) {
    constexpr std::uint32_t digits = 1U << axis_bits;
    Buffer<Keyed> sorted(items.size());
    for (int shift = 0; shift < 3 * axis_bits; shift += axis_bits) {
        std::array<std::uint32_t, digits> places{};
        for (const Keyed& item : items) ++places[(item.key >> shift) % digits];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (const Keyed& item : items) sorted[places[(item.key >> shift) % digits]++] = item;
        items.swap(sorted);
    }
}

}  // namespace

Buffer<std::uint32_t> spatial_order(const Primitive& primitive) {
    constexpr std::uint32_t not_finite = ~0U;
    constexpr int last_cell = (1 << axis_bits) - 1;
    const auto corners = static_cast<std::size_t>(primitive.topology);
    const Bounds bounds = finite_bounds(primitive.positions);
    const Vec3d size = bounds.size();
    const double cells_per_unit = last_cell / std::max({size.x, size.y, size.z, 1e-300});

    Buffer<Keyed> items(primitive.indices.size() / corners);
    parallel_ranges(items.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t element = begin; element < end; ++element) {
            Vec3d sum{};
            for (std::size_t corner = 0; corner < corners; ++corner) {
                sum = sum + convert<double>(primitive.positions[primitive.indices[element * corners + corner]]);
            }
            items[element] = {not_finite, static_cast<std::uint32_t>(element)};
            if (!is_finite(sum)) continue;
            const auto bits = each((sum / static_cast<double>(corners) - bounds.low) * cells_per_unit, [](double cell) {
                return spread_bits(static_cast<std::uint32_t>(std::clamp<double>(cell, 0, last_cell)));
            });
            items[element].key = bits.x | bits.y << 1 | bits.z << 2;
        }
    });
    std::erase_if(items, [](const Keyed& item) { return item.key == not_finite; });
    if (items.size() > 64) radix_sort(items);

    Buffer<std::uint32_t> order(items.size());
    std::ranges::transform(items, order.begin(), &Keyed::element);
    return order;
}

Bounds finite_bounds(std::span<const Vec3f> positions) {
    Bounds bounds;
    for (const Vec3f& position : positions) {
        if (is_finite(position)) bounds.add(convert<double>(position));
    }
    return bounds;
}

}  // namespace tondo
