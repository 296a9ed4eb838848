#pragma once

#include <optional>

#include "math/columns.hpp"
#include "trace/lane_search.hpp"

namespace tondo {

/// Whether the rays start and run so close together that one search may serve them all.
TONDO_KERNEL bool is_narrow(const Search& search) {
    constexpr int least_rays = 4;
    constexpr float widest_angle = 0.05F;
    if (std::popcount(search.lanes) < least_rays || search.tree.nodes.empty()) return false;
    const int first = lowest_bit(search.lanes);
    const auto gap = [first](const Vec3<TwinFloats>& vectors) __attribute__((always_inline)) {
        const Vec3<TwinFloats> offset = vectors - spread<TwinFloats>(lane_of(vectors, first));
        return dot(offset, offset);
    };
    const Ray<TwinFloats>& rays = search.rays;
    const TwinMask is_near = gap(rays.direction) < square(widest_angle) * dot(rays.direction, rays.direction) &&
                             gap(rays.origin) <= square(2 * search.tree.usual_leaf_size) &&
                             as_mask(search.roots == lane_of(search.roots, first));
    if ((search.lanes & ~(bits_of(is_near) & search.sound_lanes())) != 0) return false;
    // Each must turn the axes as it would alone.
    const LargestAxis main(absolute(rays.direction));
    const LaneBits along_x = search.lanes & bits_of(main.is_x);
    const LaneBits along_y = search.lanes & ~along_x & bits_of(main.else_y);
    return along_x == search.lanes || along_y == search.lanes || (along_x | along_y) == 0;
}

/// The nearest hits of such rays, or else any. Nothing if they had better go one by one.
std::optional<Hit<TwinFloats>> search_beam(const Search& search, bool finds_nearest);

}  // namespace tondo
