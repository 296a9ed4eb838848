#include "jobs/uv_layout.hpp"

#include "base/parallel.hpp"
#include "raster/bins.hpp"
#include "raster/cover.hpp"

namespace tondo {
namespace {

/// In texels, counted from the centre one.
template <Lane Float>
Varying<Vec2<Float>> corners_of(const Draw& draw, IntOf<Float> index, Size size) {
    const Triangle<Float> triangle(draw.geometry->mesh(), index);
    const Vec2<Float> scale{to_float(size.width), to_float(size.height)};
    Varying<Vec2<Float>> corners =
        detail::zip(triangle.row(0), triangle.row(1)).part([&](const Vec2<Float>& uv) { return uv * scale; });
    corners.first = corners.first - Vec2<Float>{to_float(size.width / 2) + 0.5F, to_float(size.height / 2) + 0.5F};
    return corners;
}

void bin_layout(const PreparedScene& scene, Size size, Binner& binner) {
    for (std::uint64_t run = 0; const Draw& draw : scene.draws()) {
        if (draw.geometry->mesh().layout.tangent_row == none) continue;
        const int count = draw.geometry->element_count();
        for (int first = 0; first < count; first += lane_count) {
            const Ints index = min(lane_indices() + first, count - 1);
            const Varying<Vec2<Floats>> corners = corners_of<Floats>(draw, index, size);
            const auto point = [&](const Vec2<Floats>& step) {
                return ClipPoint<Floats>{corners.first.x + step.x, corners.first.y + step.y, 0.5F, 1};
            };
            binner.begin_run(run++, Keep::both_windings);
            binner.add({point({0, 0}), point(corners.to_second), point(corners.to_third)}, index + draw.first_element,
                       bits_of(first_lanes(count - first)));
            binner.end_run();
        }
    }
}

Vec2f weights_at(const PreparedScene& scene, std::int32_t element, Size size, const Vec2f& texel) {
    const Draw& draw = scene.draws()[scene.draw_of(element)];
    const auto [first, u, v] = corners_of<float>(draw, element - draw.first_element, size);
    const Vec2f offset = texel - first;
    const float area = u.x * v.y - u.y * v.x;
    const float second = saturate((offset.x * v.y - offset.y * v.x) / area);
    return {second, clamp((u.x * offset.y - u.y * offset.x) / area, 0, 1 - second)};
}

}  // namespace

void for_each_uv_tile(const PreparedScene& scene, Size size,
                      const std::function<void(std::span<const UvTexel>)>& work) {
    const Grid grid(size, 1);
    Bins bins;
    bins.reset(grid, 1);
    bin_layout(scene, size, bins.binner(0));
    parallel_for(grid.tile_count(), [&](std::size_t index) {
        const Tile tile = grid.tile(static_cast<int>(index));
        Buffer<Ints> elements(max_tile_blocks);
        std::ranges::fill(elements, Ints(0));
        for (const BinEntry& entry : bins.binner(0).entries(static_cast<int>(index))) {
            cover(*entry.packet, grid, tile, [&](std::int32_t element, int block, const Coverage& coverage) {
                elements[block] = select(coverage.inside(0), Ints(element), elements[block]);
            });
        }
        std::vector<UvTexel> texels;
        tile.for_each_block([&](int block) {
            const Vec2<int> corner = Tile::offset_of(block);
            const IntMask is_inside =
                lane_columns() + corner.x < tile.size.width && lane_rows() + corner.y < tile.size.height;
            for_each_lane(bits_of(is_inside && elements[block] != 0), [&](int lane) {
                const Vec2<int> texel = tile.corner + corner + Vec2<int>{lane % block_width, lane / block_width};
                const std::int32_t element = elements[block].get(lane);
                texels.push_back(
                    {texel - grid.picture().corner, element, weights_at(scene, element, size, convert<float>(texel))});
            });
        });
        work(texels);
    });
}

}  // namespace tondo
