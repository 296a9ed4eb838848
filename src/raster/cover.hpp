#pragma once

// Finds the samples of a tile that triangles cover, with integer edge functions (Pineda 1988) and the top-left rule: a
// sample on an edge that two triangles share belongs to exactly one. A vector tests first a patch of blocks, one a
// lane, and then the pixels of each block that may be touched.

#include "raster/packet.hpp"

namespace tondo {

/// A packet's edge functions and depth planes for one tile, by lane. Each counts pixels from the triangle's anchor, the
/// corner of the first block that it may touch.
struct PacketSetup {
    struct Edge {
        LaneArray<std::int32_t> per_x, per_y;
        /// A sample is inside if `per_x * x + per_y * y` is above its entry,
        std::array<LaneArray<std::int32_t>, max_samples> sample_limits;
        /// and no sample of a block is unless the value at the block's corner is above this.
        LaneArray<std::int32_t> block_limit;
    };

    LaneBits lanes;
    LaneArray<std::int32_t> anchor_block, width, height;
    std::array<Edge, 3> edges;
    LaneArray<float> depth_per_x, depth_per_y;
    std::array<LaneArray<float>, max_samples> sample_depths;

    PacketSetup(const Packet& packet, const Grid& grid, const Tile& tile);
};

/// One triangle over one block.
class Coverage {
public:
    TONDO_KERNEL Coverage(const PacketSetup& setup, int lane, const std::array<Ints, 3>& edges, Floats depth)
        : setup_(setup), lane_(lane), edges_(edges), depth_(depth) {}

    TONDO_KERNEL Mask inside(int sample) const {
        const auto within = [&](int edge) { return edges_[edge] > setup_.edges[edge].sample_limits[sample][lane_]; };
        return as_mask(within(0) && within(1) && within(2));
    }
    TONDO_KERNEL Floats depth(int sample) const { return depth_ + setup_.sample_depths[sample][lane_]; }

private:
    const PacketSetup& setup_;
    int lane_;
    std::array<Ints, 3> edges_;
    Floats depth_;
};

namespace detail {

/// A linear function of the pixel, over a block's pixels and over a patch's blocks.
template <class T>
struct Ramp {
    T per_x, per_y;
    VectorOf<T> over_pixels, over_blocks;

    TONDO_KERNEL Ramp(T x_step, T y_step) : per_x(x_step), per_y(y_step) {
        const VectorOf<T> across = convert_lanes<T>(lane_columns()) * x_step;
        const VectorOf<T> down = convert_lanes<T>(lane_rows()) * y_step;
        over_pixels = across + down;
        over_blocks = block_width == block_height ? over_pixels * T{block_width}
                                                  : across * T{block_width} + down * T{block_height};
    }
    TONDO_KERNEL VectorOf<T> at_blocks(int x, int y) const {
        return over_blocks + (per_x * static_cast<T>(x) + per_y * static_cast<T>(y));
    }
};

template <class Sink>
TONDO_KERNEL void cover_triangle(const PacketSetup& setup, int lane, const Sink& sink) {
    const auto ramp = [&](int edge) {
        return Ramp<std::int32_t>(setup.edges[edge].per_x[lane], setup.edges[edge].per_y[lane]);
    };
    const std::array edges{ramp(0), ramp(1), ramp(2)};
    const Ramp<float> depth(setup.depth_per_x[lane], setup.depth_per_y[lane]);
    const int width = setup.width[lane];
    const int height = setup.height[lane];

    for (int y = 0; y < height; y += block_height * block_height) {
        for (int x = 0; x < width; x += block_width * block_width) {
            const std::array corners{edges[0].at_blocks(x, y), edges[1].at_blocks(x, y), edges[2].at_blocks(x, y)};
            const auto reaches = [&](int edge) { return corners[edge] > setup.edges[edge].block_limit[lane]; };
            const LaneBits blocks =
                bits_of(reaches(0) && reaches(1) && reaches(2) && lane_columns() * block_width < width - x &&
                        lane_rows() * block_height < height - y);
            if (blocks == 0) continue;

            const std::array<LaneArray<std::int32_t>, 3> starts{corners[0], corners[1], corners[2]};
            const LaneArray<float> depths = depth.at_blocks(x, y);
            const int first_block =
                setup.anchor_block[lane] + (y >> block_height_log2) * tile_block_pitch + (x >> block_width_log2);
            for_each_lane(blocks, [&](int index) __attribute__((always_inline)) {
                const auto edge = [&](int which) { return edges[which].over_pixels + starts[which][index]; };
                sink(first_block + (index >> block_width_log2) * tile_block_pitch + (index & (block_width - 1)),
                     Coverage(setup, lane, {edge(0), edge(1), edge(2)}, depth.over_pixels + depths[index]));
            });
        }
    }
}

}  // namespace detail

/// Calls `sink(element, block, coverage)` for each block of the tile that each triangle may touch, triangle by
/// triangle. Blocks at the picture's edge reach beyond it, and their samples there may be reported or not.
template <class Sink>
void cover(const Packet& packet, const Grid& grid, const Tile& tile, const Sink& sink) {
    const PacketSetup setup(packet, grid, tile);
    const LaneArray<std::int32_t> elements = packet.element;
    for_each_lane(setup.lanes, [&](int lane) __attribute__((always_inline)) {
        const std::int32_t element = elements[lane];
        detail::cover_triangle(setup, lane, [&](int block, const Coverage& coverage) __attribute__((always_inline)) {
            sink(element, block, coverage);
        });
    });
}

}  // namespace tondo
