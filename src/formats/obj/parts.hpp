#pragma once

#include <span>

#include "formats/obj/statements.hpp"

namespace tondo::obj {

/// Consecutive cells of one section.
struct Run {
    const Section* section;
    std::size_t first_cell, end_cell;
    std::size_t first_corner;
    std::uint32_t smoothing_group;  ///< 0 for flat faces.
};

/// The cells that become one primitive.
struct Part {
    Topology topology;
    std::vector<Run> runs;
};

/// A primitive for each part, with a vertex for each combination of position, texture coordinates and normal that it
/// uses. Corners without a normal get the mean of their smoothing group, if they have one.
std::vector<Primitive> make_primitives(const Statements& file, std::span<const Vec3f> positions,
                                       std::span<const Part> parts);

}  // namespace tondo::obj
