#include "realtime/outline.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// Whether the surface ends, jumps or folds between `here` and `next`, given the pixels on either side of them.
bool is_edge(const View& view, float before, float here, float next, float after) {
    if (here == 0 || next == 0) return here != next;
    const float scale = pixels_per_depth(view, here);
    const float rise = (next - here) * scale;
    const float rise_before = (here - before) * scale;
    const float rise_after = (after - next) * scale;
    if (abs(rise) > 3 + 4 * min(abs(rise_before), abs(rise_after))) return true;

    // The slopes on either side differ as at a crease, and this pair lies between them.
    const bool is_between = (rise - rise_before) * (rise_after - rise) >= -0.01F * square(rise_after - rise_before) &&
                            max(abs(rise_before), abs(rise_after)) < 12;
    return is_between &&
           1 + rise_before * rise_after < cos_crease * sqrt((1 + square(rise_before)) * (1 + square(rise_after)));
}

/// The places, between two pixels, of the edges in one row.
std::vector<Vec2f> find_edges(const Image<float>& depths, const View& view, int y) {
    const auto [width, height] = depths.size;
    const auto row = [&](int offset) { return depths.at(0, std::clamp(y + offset, 0, height - 1)); };
    const std::array rows{row(-1), row(0), row(1), row(2)};
    std::vector<Vec2f> edges;
    for (int x = 1; x + 2 < width; ++x) {
        const float* const here = rows[1] + x;
        if (here[0] == here[1] && here[0] == rows[2][x] && here[0] == 0) continue;
        if (is_edge(view, here[-1], here[0], here[1], here[2])) edges.push_back({to_float(x) + 0.5F, to_float(y)});
        if (is_edge(view, rows[0][x], here[0], rows[2][x], rows[3][x]))
            edges.push_back({to_float(x), to_float(y) + 0.5F});
    }
    return edges;
}

}  // namespace

void draw_outlines(const PreparedScene& scene, const View& view, float width, DepthPainter& painter,
                   Image<float>& picture) {
    const int fineness = std::max(view.size.width, view.size.height) <= 4096 ? 2 : 1;
    const View fine = view.scaled(fineness);
    const Image<float> depths = painter.draw(scene, fine, {});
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
