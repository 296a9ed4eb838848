#include "raster/grid.hpp"

namespace tondo {
namespace {

/// The row of each column's sample: Direct3D's standard patterns, centred on the pixel.
std::vector<int> sample_rows(int samples) {
    if (samples == 4) return {2, 0, 3, 1};
    if (samples == 16) return {8, 0, 12, 6, 2, 10, 14, 5, 1, 9, 13, 3, 7, 11, 15, 4};
    return {0};
}

/// Small tiles keep 16 samples a pixel in the cache, and give the threads of a small picture enough to share.
int choose_tile_side(Size size, int samples) {
    return samples == max_samples || size.area() <= Size{256, 256}.area() ? max_tile_side / 2 : max_tile_side;
}

}  // namespace

Grid::Grid(Size size, int samples) : picture_{{-(size.width / 2), -(size.height / 2)}, size} {
    const auto offset = [&](int line) { return (2 * line + 1 - samples) * subpixels / (2 * samples); };
    for (int column = 0; const int row : sample_rows(samples))
        sample_offsets_.push_back({offset(column++), offset(row)});

    const int side = choose_tile_side(size, samples);
    tile_side_log2_ = std::countr_zero(static_cast<unsigned>(side));
    tile_columns_ = (size.width + side - 1) / side;
    tile_count_ = tile_columns_ * ((size.height + side - 1) / side);
}

Tile Grid::tile(int index) const {
    const int side = 1 << tile_side_log2_;
    const Vec2<int> offset{index % tile_columns_ * side, index / tile_columns_ * side};
    return {picture_.corner + offset,
            {std::min(side, picture_.size.width - offset.x), std::min(side, picture_.size.height - offset.y)}};
}

}  // namespace tondo
