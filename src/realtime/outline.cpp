#include "realtime/outline.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// Whether the surface ends, jumps or folds between `here` and `next`, given the pixels on either side of them.
/// `along` and `across` are the steps in memory to `next`, and at right angles to it.
TONDO_KERNEL Mask is_edge(const View& view, const float* at, std::ptrdiff_t along, std::ptrdiff_t across) {
    const Floats before = load(at - along);
    const Floats here = load(at);
    const Floats next = load(at + along);
    const Floats after = load(at + 2 * along);
    const Floats scale = pixels_per_depth(view, here);
    const Floats rise = (next - here) * scale;
    const Floats rise_before = (here - before) * scale;
    const Floats rise_after = (after - next) * scale;
    const Mask jumps = abs(rise) > 3 + 4 * min(abs(rise_before), abs(rise_after));

    // The slopes on either side differ as at a crease, and this pair lies between them.
    const Mask is_between = (rise - rise_before) * (rise_after - rise) >= -0.01F * square(rise_after - rise_before) &&
                            max(abs(rise_before), abs(rise_after)) < 12;
    // A line that grazes a round rim cuts a tight curve from it, though the normals there hardly turn.
    const Floats level = 1 + square(min(abs(load(at + across) - here), abs(load(at - across) - here)) * scale);
    const Mask folds =
        is_between && level + rise_before * rise_after <
                          cos_crease * sqrt((level + square(rise_before)) * (level + square(rise_after)));
    const Mask is_drawn = min(here, next) > 0;
    return (is_drawn && (jumps || folds)) || (!is_drawn && here != next);
}

/// The places, between two pixels, of the edges in one row. It reads up to a vector past the last depth.
std::vector<Vec2f> find_edges(const Image<float>& depths, const View& view, int y) {
    const auto [width, height] = depths.size;
    std::vector<Vec2f> edges;
    for (int x = 1; x + 2 < width && y > 0 && y + 2 < height; x += lane_count) {
        const LaneBits inside = bits_of(first_lanes(width - 2 - x));
        for_each_lane(inside & bits_of(is_edge(view, depths.at(x, y), 1, width)),
                      [&](int lane) { edges.push_back({to_float(x + lane) + 0.5F, to_float(y)}); });
        for_each_lane(inside & bits_of(is_edge(view, depths.at(x, y), width, 1)),
                      [&](int lane) { edges.push_back({to_float(x + lane), to_float(y) + 0.5F}); });
    }
    return edges;
}

}  // namespace

void draw_outlines(const PreparedScene& scene, const View& view, float width, DepthPainter& painter,
                   Image<float>& picture) {
    const int fineness = std::max(view.size.width, view.size.height) <= 4096 ? 2 : 1;
    const View fine = view.scaled(fineness);
    Image<float> depths{};
    depths.size = fine.size;
    depths.channels = 1;
    depths.values.resize(fine.size.area() + lane_count);
    painter.draw(scene, fine, {}, depths.values.data());
    std::vector<std::vector<Vec2f>> edges(fine.size.height);
    parallel_for(edges.size(), [&](std::size_t y) { edges[y] = find_edges(depths, fine, static_cast<int>(y)); });

    const float reach = width / 2 + 0.5F;
    const int rows = to_int(reach * to_float(fineness)) + 1;
    parallel_for(view.size.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        const int fine_y = (y - view.center_pixel().y) * fineness + fine.center_pixel().y;
        std::vector<float> ink(view.size.width);
        for (int near_y = max(fine_y - rows, 0); near_y <= min(fine_y + rows, fine.size.height - 1); ++near_y) {
            for (const Vec2f& edge : edges[near_y]) {
                const Vec2f at = (edge - convert<float>(fine.center_pixel())) / to_float(fineness) +
                                 convert<float>(view.center_pixel());
                for (int x = max(to_int(at.x - reach), 0); x <= min(to_int(at.x + reach), view.size.width - 1); ++x) {
                    ink[x] = max(ink[x], min(reach - sqrt(square(at.x - to_float(x)) + square(at.y - to_float(y))),
                                             min(width, 1.F)));
                }
            }
        }
        for (int x = 0; x < view.size.width; ++x) {
            for (int channel = 0; channel < 4 && ink[x] > 0; ++channel)
                picture.at(x, y)[channel] = mix(picture.at(x, y)[channel], channel == 3 ? 1.F : 0.F, ink[x]);
        }
    });
}

}  // namespace tondo
