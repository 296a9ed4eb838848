#pragma once

// Rays' ways through a `LaneTree`.

#include "trace/lane_tree.hpp"

namespace tondo {

struct Search {
    const LaneTree& tree;
    const Ray<TwinFloats>& rays;  ///< No `near` is negative. A direction may have any length.
    LaneBits lanes;
    bool is_from_camera;
    LaneBits doubted;  ///< The triangles of every leaf that are doubtful besides its own.
    /// Whether a doubtful triangle stops the ray of a lane.
    std::function<bool(const Hit<float>& hit, int lane, bool is_back)> stops;
    TwinInts roots = 0;  ///< The node that each ray starts at.

    /// Those of `lanes` that can meet anything. What is not a number would enter every box, the empty ones too.
    TONDO_KERNEL LaneBits sound_lanes() const {
        const TwinFloats size2 = dot(rays.origin, rays.origin) + dot(rays.direction, rays.direction);
        return lanes & bits_of(size2 < 1e36F && rays.near <= rays.far);
    }
};

/// A miss keeps the ray's `far` as its distance.
Hit<TwinFloats> nearest_hits(const Search& search);
/// The lanes whose rays meet anything.
LaneBits stopped_lanes(const Search& search);

}  // namespace tondo
