#include "realtime/depth_picture.hpp"

#include "base/parallel.hpp"

namespace tondo {

void DepthPainter::draw(const PreparedScene& scene, const View& view, const BinningRules& rules, float* depths) {
    const SceneView seen(scene, view, 1);
    bin_scene(scene, view, seen.grid, rules, bins_);
    workers_.resize(thread_count());
    const auto [width, height] = view.size;
    parallel_for(seen.grid.tile_count(), [&](std::size_t index, int worker) {
        Visibility& visibility = workers_[worker];
        visibility.draw(seen, bins_, static_cast<int>(index), shadow_alpha_cutoff);
        const Tile tile = seen.grid.tile(static_cast<int>(index));
        tile.for_each_block([&](int block) {
            const Vec2<int> at = tile.corner + view.center_pixel() + Tile::offset_of(block);
            float* const corner = depths + std::ptrdiff_t{at.y} * width + at.x;
            const Floats values = visibility.is_empty() ? Floats(0) : visibility.depth(block, 0);
            if (at.x + block_width <= width && at.y + block_height <= height)
                return store_block(corner, std::ptrdiff_t{sizeof(float)} * width, values);
            for_each_lane(bits_of(lane_columns() + at.x < width && lane_rows() + at.y < height), [&](int lane) {
                corner[lane / block_width * width + lane % block_width] = values.get(lane);
            });
        });
    });
}

}  // namespace tondo
