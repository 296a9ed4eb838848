#include "raster/cover.hpp"

namespace tondo {
namespace {

/// `anchor` is in subpixels. The function is divided by the subpixels in a pixel, rounding down, which keeps its sign.
TONDO_KERNEL void set_up_edge(const ScreenCorner& from, const ScreenCorner& to, const Vec2<Ints>& anchor,
                              std::span<const Vec2<int>> samples, PacketSetup::Edge& edge) {
    const Vec2<Ints> normal = edge_normal(from, to);
    const Vec2<Ints> offset = anchor - from.at;
    const Vec2<Ints> whole{(offset.x + subpixels / 2) >> subpixel_bits, (offset.y + subpixels / 2) >> subpixel_bits};
    const Vec2<Ints> part{offset.x - (whole.x << subpixel_bits), offset.y - (whole.y << subpixel_bits)};
    // Far from the edge only the sign matters, and no tile is large enough to change it.
    const Ints of_whole = WideSum(normal, whole).saturated();
    const Mask is_top_or_left = as_mask(normal.x > 0 || (normal.x == 0 && normal.y > 0));
    const Ints bias = select(is_top_or_left, Ints(0), Ints(-1));

    Ints lowest_limit = std::numeric_limits<std::int32_t>::max();
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const Ints of_part = normal.x * (part.x + samples[sample].x) + normal.y * (part.y + samples[sample].y) + bias;
        const Ints limit = -1 - of_whole - (of_part >> subpixel_bits);
        edge.sample_limits[sample] = limit;
        lowest_limit = min(lowest_limit, limit);
    }
    edge.per_x = normal.x;
    edge.per_y = normal.y;
    edge.block_limit = lowest_limit - max(normal.x, 0) * (block_width - 1) - max(normal.y, 0) * (block_height - 1);
}

}  // namespace

PacketSetup::PacketSetup(const Packet& packet, const Grid& grid, const Tile& tile) {
    const PixelBoxes pixels = packet.pixels(grid).within(tile);
    lanes = pixels.not_empty() & bits_of(packet.element != 0);
    const Ints column = pixels.left >> block_width_log2;
    const Ints row = pixels.top >> block_height_log2;
    const Vec2<Ints> corner{column << block_width_log2, row << block_height_log2};
    anchor_block = row * tile_block_pitch + column;
    width = pixels.right + 1 - corner.x;
    height = pixels.bottom + 1 - corner.y;

    const auto& [a, b, c] = packet.corners;
    const Vec2<Ints> anchor{(corner.x + tile.corner.x) << subpixel_bits, (corner.y + tile.corner.y) << subpixel_bits};
    const std::span<const Vec2<int>> samples = grid.sample_offsets();
    set_up_edge(a, b, anchor, samples, edges[0]);
    set_up_edge(b, c, anchor, samples, edges[1]);
    set_up_edge(c, a, anchor, samples, edges[2]);

    // A corner's barycentric weight is the opposite edge's function over the area.
    const auto in_floats = [](const Vec2<Ints>& v) { return Vec2<Floats>{to_float(v.x), to_float(v.y)}; };
    const Vec2<Floats> slope =
        (in_floats(edge_normal(c, a)) * (b.depth - a.depth) + in_floats(edge_normal(a, b)) * (c.depth - a.depth)) *
        (1 / double_area(packet.corners));
    // Counted from the farthest corner, whose depth may be less than the rounding of the nearest one's.
    const auto farther = [](const ScreenCorner& p, const ScreenCorner& q) {
        const Mask is_first = p.depth < q.depth;
        return ScreenCorner{{select(is_first, p.at.x, q.at.x), select(is_first, p.at.y, q.at.y)},
                            min(p.depth, q.depth)};
    };
    const ScreenCorner base = farther(farther(a, b), c);
    const Vec2<Floats> offset = in_floats(anchor - base.at);
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        sample_depths[sample] = base.depth + (slope.x * (offset.x + to_float(samples[sample].x)) +
                                              slope.y * (offset.y + to_float(samples[sample].y)));
    }
    depth_per_x = slope.x * subpixels;
    depth_per_y = slope.y * subpixels;
}

}  // namespace tondo
