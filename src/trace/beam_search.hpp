#pragma once

#include <optional>

#include "math/columns.hpp"
#include "trace/lane_search.hpp"

namespace tondo {

/// Whether the rays start and run so close together that one search may serve them all.
TONDO_KERNEL bool is_narrow(const Search& search) {
    constexpr int least_rays = 4;
    constexpr float widest_angle = 0.05F;
    if (std::popcount(search.lanes) < least_rays) return false;
    const auto gap = [first = lowest_bit(search.lanes)](const Vec3<TwinFloats>& vectors)
                         __attribute__((always_inline)) {
                             const Vec3<TwinFloats> offset = vectors - spread<TwinFloats>(lane_of(vectors, first));
                             return dot(offset, offset);
                         };
    const TwinMask is_near = gap(search.rays.direction) < square(widest_angle) &&
                             gap(search.rays.origin) <= square(2 * search.tree.usual_leaf_size);
    return (search.lanes & ~(bits_of(is_near) & search.sound_lanes())) == 0;
}

/// The nearest hits of such rays, or else any. Nothing if the beam turns out to be wide for the triangles.
std::optional<Hit<TwinFloats>> search_beam(const Search& search, bool finds_nearest);

}  // namespace tondo
