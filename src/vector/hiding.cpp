#include "vector/hiding.hpp"

#include "vector/gather.hpp"

namespace tondo {
namespace {

/// A polygon that falls into more scraps than this is kept without looking further.
constexpr std::size_t most_scraps = 256;
/// In pixels: what is left between two polygons that meet at a T is no wider.
constexpr double hairline = 1e-3;

template <class Test>
void drop_where(std::vector<Polygon>& polygons, const Test& is_hidden) {
    const std::vector<std::size_t> kept =
        gather_in_order<std::size_t>(polygons.size(), 256, [&](std::size_t index, std::vector<std::size_t>& found) {
            if (!is_hidden(index)) found.push_back(index);
        });
    for (std::size_t place = 0; place < kept.size(); ++place) std::swap(polygons[place], polygons[kept[place]]);
    polygons.resize(kept.size());
}

/// Replaces each scrap by its parts outside `cover`.
void cut_away(std::vector<Outline>& scraps, std::span<const Vec2d> cover) {
    std::vector<Outline> left;
    for (Outline& scrap : scraps) {
        if (overlap_of(scrap, cover).empty()) {
            left.push_back(std::move(scrap));
            continue;
        }
        for (std::size_t corner = 0; corner < cover.size() && !scrap.empty(); ++corner) {
            const ScreenLinear edge = edge_of(cover, corner);
            const double outermost = range_over(scrap, edge).x;
            if (outermost > -hairline) continue;
            if (Outline outside = part_of(scrap, -edge); !outside.empty()) left.push_back(std::move(outside));
            scrap = part_of(scrap, edge);
        }
    }
    scraps = std::move(left);
}

/// The shares of the way along a segment between which a polygon hides it. They are out of order if it does not.
Vec2d hidden_stretch(const Segment& segment, const Polygon& polygon) {
    const Vec2d from{segment.from.x, segment.from.y};
    const Vec2d to{segment.to.x, segment.to.y};
    Vec2d stretch{0, 1};
    const auto require_positive = [&](double at_from, double at_to) {
        if (at_from < 0 && at_to < 0) stretch = {1, 0};
        if (at_from < 0 && at_to >= 0) stretch.x = std::max(stretch.x, at_from / (at_from - at_to));
        if (at_from >= 0 && at_to < 0) stretch.y = std::min(stretch.y, at_from / (at_from - at_to));
    };
    const double slack = 1e-5 * std::max(segment.from.z, segment.to.z) + polygon.nearness.steepness() * hairline;
    require_positive(polygon.nearness.at(from) - segment.from.z - slack,
                     polygon.nearness.at(to) - segment.to.z - slack);
    for (std::size_t corner = 0; corner < polygon.outline.size() && stretch.x < stretch.y; ++corner) {
        const ScreenLinear edge = edge_of(polygon.outline, corner);
        require_positive(edge.at(from) + hairline / 4, edge.at(to) + hairline / 4);
    }
    return stretch;
}

}  // namespace

NearnessPicture draw_nearness(const std::vector<Polygon>& polygons, const View& view) {
    NearnessPicture nearest(view, 0);
    nearest.paint(polygons, [&](int index, const Vec2d& at, float& sample) {
        sample = std::max(sample, static_cast<float>(polygons[index].nearness.at(at)));
    });
    return nearest;
}

void drop_buried(std::vector<Polygon>& polygons, const NearnessPicture& nearest, const View& view) {
    constexpr double reach = 1.5;
    const double margin = 1 + 2 * nearest.spacing() / view.focal_length() + 1e-5;
    drop_where(polygons, [&](std::size_t index) {
        const Polygon& polygon = polygons[index];
        const double foremost = range_over(polygon.outline, polygon.nearness).y;
        const double lean = polygon.nearness.steepness() * reach * nearest.spacing();
        bool is_buried = true;
        nearest.read(polygon.outline, reach, [&](const Vec2d& at, float sample) {
            is_buried &= sample > margin * std::min(foremost, polygon.nearness.at(at) + lean);
        });
        return is_buried;
    });
}

void drop_covered(std::vector<Polygon>& polygons, const NearnessPicture& nearest) {
    const PolygonGrid grid(polygons);
    drop_where(polygons, [&](std::size_t index) {
        const Polygon& polygon = polygons[index];
        // One that only ties with the samples may lie under another in its plane, which does no harm.
        bool shows = false;
        nearest.read(polygon.outline, 0,
                     [&](const Vec2d& at, float sample) { shows |= shows_at(polygon, at, sample); });
        if (shows) return false;

        const ScreenBox& box = grid.box(index);
        std::vector<Outline> scraps{polygon.outline};
        for (const int other :
             grid.near(polygon.outline, box, [&](const ScreenBox& it) { return it.high.z >= box.low.z; })) {
            if (!polygons[other].is_opaque || layering_of(polygon, polygons[other]) != Layering::behind) continue;
            cut_away(scraps, polygons[other].outline);
            if (scraps.empty() || scraps.size() > most_scraps) break;
        }
        return scraps.empty();
    });
}

std::vector<Segment> visible_parts(std::span<const Segment> segments, std::span<const Polygon> polygons,
                                   const PolygonGrid& grid) {
    return gather_in_order<Segment>(segments.size(), 256, [&](std::size_t index, std::vector<Segment>& parts) {
        const auto& [from, to] = segments[index];
        Bounds bounds{from, from};
        bounds.add(to);
        const ScreenBox box{convert<float>(bounds.low), convert<float>(bounds.high)};
        std::vector<std::pair<double, double>> hidden;
        for (const int other : grid.near(std::array{Vec2d{from.x, from.y}, Vec2d{to.x, to.y}}, box,
                                         [&](const ScreenBox& it) { return it.high.z > box.low.z; })) {
            const auto [start, end] = hidden_stretch(segments[index], polygons[other]);
            if (polygons[other].is_opaque && start < end) hidden.emplace_back(start, end);
        }
        if (hidden.empty()) return parts.push_back(segments[index]);

        // A hidden edge that ends on a visible surface would leave a dot there.
        constexpr double shortest_part = 0.2;
        const double pixels = std::hypot(to.x - from.x, to.y - from.y);
        std::ranges::sort(hidden);
        hidden.emplace_back(1, 1);
        for (double reached = 0; const auto& [start, end] : hidden) {
            if ((start - reached) * pixels > shortest_part)
                parts.push_back({mix(from, to, reached), mix(from, to, start)});
            reached = std::max(reached, end);
        }
    });
}

}  // namespace tondo
