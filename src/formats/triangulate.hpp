#pragma once

#include <span>

#include "formats/index_lists.hpp"
#include "tondo/vector.hpp"

namespace tondo {

/// Splits polygons into triangles that cover them exactly and wind as they do, by clipping ears (Meisters 1975). A
/// polygon may be concave and not quite flat, and may reach a hole along a doubled edge. One that crosses itself gets
/// triangles all the same. It keeps its scratch memory from one polygon to the next.
class Triangulator {
public:
    /// `polygon` holds indices into `positions`. The result holds indices into `polygon`, and lasts until the next
    /// call.
    const Indices& triangulate(std::span<const std::uint32_t> polygon, std::span<const Vec3f> positions);

private:
    /// A link of the ring that is still to be split.
    struct Corner {
        Vec2d point;
        std::uint32_t index, previous, next;
        bool is_clipped;
    };

    void flatten(std::span<const std::uint32_t> polygon, std::span<const Vec3f> positions);
    double turn_at(const Corner& corner) const;
    bool is_ear(const Corner& corner) const;
    /// Returns a corner of what is left.
    std::uint32_t clip_ears();

    std::vector<Corner> ring_;
    Indices obstacles_;  ///< The corners that are not convex. An ear that holds any corner holds one of these.
    Indices queue_;
    Indices triangles_;
};

}  // namespace tondo
