#include "raster/bins.hpp"

#include <algorithm>

#include "math/vectors.hpp"
#include "raster/clip.hpp"

namespace tondo {
namespace {

TONDO_KERNEL Mask needs_no_clipping(const ClipPoint<Floats>& point) {
    const Floats band = point.w * guard_band;
    return abs(point.x) <= band && abs(point.y) <= band && point.z <= point.w;
}

TONDO_KERNEL ScreenCorner snap(const ClipPoint<Floats>& point) {
    const Floats inverse_w = 1 / point.w;
    const Floats scale = inverse_w * subpixels;
    return {{round_to_int(point.x * scale), round_to_int(point.y * scale)}, point.z * inverse_w};
}

/// The lanes whose corners are all beyond one of the planes that bound the view.
LaneBits out_of_view(const ClipTriangle& triangles, Size size) {
    const auto all_corners = [&](const auto& is_beyond) {
        return bits_of(is_beyond(triangles[0]) && is_beyond(triangles[1]) && is_beyond(triangles[2]));
    };
    const float half_width = to_float(size.width / 2 + 1);
    const float half_height = to_float(size.height / 2 + 1);
    return all_corners([](const auto& point) { return point.z > point.w; }) |
           all_corners([&](const auto& point) { return point.x > half_width * point.w; }) |
           all_corners([&](const auto& point) { return point.x < -half_width * point.w; }) |
           all_corners([&](const auto& point) { return point.y > half_height * point.w; }) |
           all_corners([&](const auto& point) { return point.y < -half_height * point.w; });
}

TONDO_KERNEL void swap_where(Mask mask, ScreenCorner& a, ScreenCorner& b) {
    const ScreenCorner was_a = a;
    a = {{select(mask, b.at.x, a.at.x), select(mask, b.at.y, a.at.y)}, select(mask, b.depth, a.depth)};
    b = {{select(mask, was_a.at.x, b.at.x), select(mask, was_a.at.y, b.at.y)}, select(mask, was_a.depth, b.depth)};
}

/// With room for the rounding of a thin triangle's plane.
TONDO_KERNEL Floats nearest_depths(const Packet& packet) {
    const auto& [a, b, c] = packet.corners;
    const Floats nearest = max(max(a.depth, b.depth), c.depth);
    return nearest * 1.00001F + (nearest - min(min(a.depth, b.depth), c.depth)) * 0.02F;
}

/// For each tile that a triangle's box touches, its share of the pixels that the triangle covers.
TONDO_KERNEL Ints areas_per_tile(const Packet& packet, const PixelBoxes& pixels, const PixelBoxes& tiles) {
    const auto count = [](const PixelBoxes& box) {
        return to_float((box.right - box.left + 1) * (box.bottom - box.top + 1));
    };
    const Floats area = min(double_area(packet.corners) * (0.5F / square(subpixels)), count(pixels));
    return select(packet.element != 0, round_to_int(area / count(tiles)), Ints(0));
}

}  // namespace

void Binner::reset(const Grid& grid) {
    grid_ = &grid;
    packet_count_ = 0;
    pending_count_ = 0;
    triangle_count_ = 0;
    tiles_.resize(grid.tile_count());
    for (std::vector<BinEntry>& entries : tiles_) entries.clear();
}

void Binner::begin_run(std::uint64_t run, Keep keep) {
    next_order_ = run << run_shift;
    keep_ = keep;
}

void Binner::end_run() {
    if (pending_count_ > 0) bin_pending();
}

void Binner::add(const ClipTriangle& triangles, Ints element, LaneBits lanes) {
    const LaneBits inside =
        bits_of(needs_no_clipping(triangles[0]) && needs_no_clipping(triangles[1]) && needs_no_clipping(triangles[2]));
    if ((lanes & ~inside) == 0) {
        add_inside(triangles, element, lanes);
    } else {
        add_clipped(triangles, element, lanes & inside, lanes & ~inside);
    }
}

void Binner::add_inside(const ClipTriangle& triangles, Ints element, LaneBits lanes) {
    Packet packet{{snap(triangles[0]), snap(triangles[1]), snap(triangles[2])}, element};
    lanes &= packet.pixels(*grid_).within(grid_->picture()).not_empty();
    if (lanes == 0) return;
    const Floats area = double_area(packet.corners);
    lanes &= bits_of(keep_ == Keep::both_windings ? area != 0 : keep_ == Keep::clockwise ? area > 0 : area < 0);
    if (lanes == 0) return;
    swap_where(area < 0, packet.corners[1], packet.corners[2]);

    const LaneSelection survivors(lanes);
    const auto fields = std::bit_cast<PacketFields>(packet);
#pragma GCC unroll 10
    for (std::size_t field = 0; field < fields.size(); ++field) {
        store(&pending_[field][pending_count_], survivors.pack(fields[field]));
    }
    pending_count_ += survivors.count();
    if (pending_count_ >= lane_count) bin_pending();
}

void Binner::add_clipped(const ClipTriangle& triangles, Ints element, LaneBits inside, LaneBits outside) {
    for_each_lane(outside & ~out_of_view(triangles, grid_->picture().size), [&](int lane) {
        const LaneBits earlier = inside & ((LaneBits{1} << lane) - 1);
        if (earlier != 0) add_inside(triangles, element, earlier);
        inside &= ~earlier;
        const auto corner = [&](int index) {
            const auto& [x, y, z, w] = triangles[index];
            return ClipPoint<float>{x.get(lane), y.get(lane), z.get(lane), w.get(lane)};
        };
        const ClippedPolygon polygon = clip_triangle({corner(0), corner(1), corner(2)});
        const auto in_lanes = [&](int index) { return spread<Floats>(convert<float>(polygon.corners[index])); };
        for (int last = 2; last < polygon.count; ++last) {
            add_inside({in_lanes(0), in_lanes(last - 1), in_lanes(last)}, element, LaneBits{1} << lane);
        }
    });
    if (inside != 0) add_inside(triangles, element, inside);
}

Packet& Binner::new_packet() {
    const std::size_t page = packet_count_ / packets_per_page;
    if (page == pages_.size()) pages_.emplace_back(packets_per_page);
    return pages_[page][packet_count_++ % packets_per_page];
}

void Binner::bin_pending() {
    const int count = std::min(pending_count_, lane_count);
    const Mask in_use = first_lanes(count);
    PacketFields fields;
#pragma GCC unroll 10
    for (std::size_t field = 0; field < fields.size(); ++field) {
        fields[field] = select(in_use, load(pending_[field].data()), Ints(pending_[field][0]));
        store(pending_[field].data(), load(&pending_[field][lane_count]));
    }
    Packet& packet = new_packet() = std::bit_cast<Packet>(fields);
    packet.element = select(in_use, packet.element, Ints(0));
    pending_count_ -= count;
    triangle_count_ += count;

    // Spare lanes copy the first, so they touch no other tile.
    const PixelBoxes pixels = packet.pixels(*grid_).within(grid_->picture());
    const int shift = grid_->tile_side_log2();
    const PixelBoxes tiles{pixels.left >> shift, pixels.top >> shift, pixels.right >> shift, pixels.bottom >> shift};
    const int left = reduce_min(tiles.left);
    const int right = reduce_max(tiles.right);
    const int bottom = reduce_max(tiles.bottom);
    const Floats nearest = nearest_depths(packet);
    const Ints areas = areas_per_tile(packet, pixels, tiles);
    const std::uint64_t order = next_order_++;
    for (int row = reduce_min(tiles.top); row <= bottom; ++row) {
        const IntMask in_row = tiles.top <= row && tiles.bottom >= row;
        if (!any(in_row)) continue;
        for (int column = left; column <= right; ++column) {
            const Mask in_tile = as_mask(in_row && tiles.left <= column && tiles.right >= column);
            if (!any(in_tile)) continue;
            tiles_[row * grid_->tile_columns() + column].push_back({order, &packet,
                                                                    reduce_max(select(in_tile, nearest, Floats(0))),
                                                                    reduce_add(select(in_tile, areas, Ints(0)))});
        }
    }
}

void Bins::reset(const Grid& grid, int workers) {
    binners_.resize(workers);
    for (Binner& binner : binners_) binner.reset(grid);
}

void Bins::collect(int tile, std::vector<BinEntry>& entries) const {
    entries.clear();
    for (const Binner& binner : binners_) {
        entries.insert(entries.end(), binner.entries(tile).begin(), binner.entries(tile).end());
    }
}

std::uint64_t Bins::triangle_count() const {
    std::uint64_t count = 0;
    for (const Binner& binner : binners_) count += binner.triangle_count();
    return count;
}

}  // namespace tondo
