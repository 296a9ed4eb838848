#pragma once

// Where samples lie, and how a picture is cut into tiles.

#include <span>

#include "math/blocks.hpp"
#include "tondo/image.hpp"

namespace tondo {

/// Vertices are snapped to 1/256 of a pixel.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;
inline constexpr int max_samples = 16;

/// Calls `work<samples>()`, for loops that are worth unrolling.
template <class Work>
TONDO_KERNEL void with_sample_count(int samples, const Work& work) {
    if (samples == 1) {
        work.template operator()<1>();
    } else if (samples == 4) {
        work.template operator()<4>();
    } else {
        work.template operator()<max_samples>();
    }
}

inline constexpr int max_tile_side = 64;
/// A tile's blocks are numbered by rows of this length, whatever its size.
inline constexpr int tile_block_pitch = max_tile_side / block_width;
inline constexpr int max_tile_blocks = tile_block_pitch * (max_tile_side / block_height);

/// Pixels, counted from the picture's centre pixel.
struct Tile {
    Vec2<int> corner;
    Size size;

    /// Of a block's top left pixel, within the tile.
    static constexpr Vec2<int> offset_of(int block) {
        return {block % tile_block_pitch * block_width, block / tile_block_pitch * block_height};
    }

    template <class Visit>
    TONDO_KERNEL void for_each_block(const Visit& visit) const {
        const int columns = (size.width + block_width - 1) / block_width;
        for (int row = 0; row * block_height < size.height; ++row) {
            for (int column = 0; column < columns; ++column) visit(row * tile_block_pitch + column);
        }
    }
};

/// Inclusive pixel ranges, one a lane.
struct PixelBoxes {
    Ints left, top, right, bottom;

    TONDO_KERNEL PixelBoxes within(const Tile& tile) const {
        return {max(left - tile.corner.x, 0), max(top - tile.corner.y, 0),
                min(right - tile.corner.x, tile.size.width - 1), min(bottom - tile.corner.y, tile.size.height - 1)};
    }
    TONDO_KERNEL LaneBits not_empty() const { return bits_of(left <= right && top <= bottom); }
};

class Grid {
public:
    /// `samples` is 1, 4 or 16.
    Grid(Size size, int samples);

    int samples() const { return static_cast<int>(sample_offsets_.size()); }
    /// From the pixel's centre, in subpixels. They are spread evenly over both axes: no two share a row or a column.
    std::span<const Vec2<int>> sample_offsets() const { return sample_offsets_; }

    /// All of it, as if it were one tile.
    const Tile& picture() const { return picture_; }
    int tile_side_log2() const { return tile_side_log2_; }
    int tile_columns() const { return tile_columns_; }
    int tile_count() const { return tile_count_; }
    Tile tile(int index) const;

    /// The pixels with a row and a column of samples that pass between `low` and `high`, which are in subpixels.
    TONDO_KERNEL PixelBoxes pixels_between(const Vec2<Ints>& low, const Vec2<Ints>& high) const {
        const int spacing = subpixels / samples();
        const int first_sample = (spacing - subpixels) / 2;
        // Each rounds inwards to a line of samples.
        const Vec2<Ints> first{(low.x + (spacing - 1 - first_sample)) & -spacing,
                               (low.y + (spacing - 1 - first_sample)) & -spacing};
        const Vec2<Ints> last = high - Ints(first_sample);
        const Mask holds_samples = as_mask(first.x <= last.x && first.y <= last.y);
        return {first.x >> subpixel_bits, first.y >> subpixel_bits,
                select(holds_samples, last.x >> subpixel_bits, Ints(-(1 << 24))), last.y >> subpixel_bits};
    }

private:
    Tile picture_;
    std::vector<Vec2<int>> sample_offsets_;
    int tile_side_log2_;
    int tile_columns_;
    int tile_count_;
};

}  // namespace tondo
