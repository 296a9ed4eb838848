#pragma once

#include "raster/packet.hpp"

namespace tondo {

/// The farthest depth in each block of a tile, and in all of it: what lies beyond is hidden (Greene et al. 1993).
class DepthBounds {
public:
    void clear() { farthest_ = best_ = 0; }

    /// `farthest_in(block)` gives that of each pixel's samples.
    template <class Depths>
    void find(const Tile& tile, const Depths& farthest_in) {
        farthest_ = 1;
        tile.for_each_block([&](int block) __attribute__((always_inline)) {
            blocks_[block] = reduce_min(farthest_in(block));
            farthest_ = min(farthest_, blocks_[block]);
            best_ = max(best_, blocks_[block]);
        });
    }

    bool hides_all(float nearest) const { return nearest < farthest_; }

    /// Whether every block in the box around the packet's triangles is filled by what is nearer than `nearest`.
    bool hides(const Packet& packet, const Grid& grid, const Tile& tile, float nearest) const {
        if (nearest >= best_) return false;
        const PixelBoxes pixels = packet.pixels(grid).within(tile);
        const IntMask in_tile = pixels.left <= pixels.right && pixels.top <= pixels.bottom;
        const auto least = [&](Ints values) { return reduce_min(select(in_tile, values, Ints(max_tile_side))); };
        const auto most = [&](Ints values) { return reduce_max(select(in_tile, values, Ints(-1))); };
        const int left = least(pixels.left) >> block_width_log2;
        const int right = most(pixels.right) >> block_width_log2;
        const int bottom = most(pixels.bottom) >> block_height_log2;
        for (int row = least(pixels.top) >> block_height_log2; row <= bottom; ++row) {
            for (int column = left; column <= right; column += lane_count) {
                if (any(first_lanes(right + 1 - column) && load(&blocks_[row * tile_block_pitch + column]) <= nearest))
                    return false;
            }
        }
        return true;
    }

private:
    std::array<float, max_tile_blocks + lane_count> blocks_{};
    float farthest_ = 0;
    float best_ = 0;  ///< The greatest of `blocks_`.
};

}  // namespace tondo
