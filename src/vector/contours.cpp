#include "vector/contours.hpp"

#include "math/polygon_cut.hpp"
#include "prepare/corners.hpp"
#include "realtime/outline.hpp"
#include "scene/weld.hpp"
#include "vector/gather.hpp"
#include "vector/projection.hpp"

namespace tondo {
namespace {

/// One triangle's side of an edge.
struct EdgeSide {
    std::uint64_t ends;    ///< The two welded vertices, the lower first.
    std::uint32_t corner;  ///< Where it starts: three times the triangle, plus 0, 1 or 2.
    auto operator<=>(const EdgeSide&) const = default;
};

/// The triangles of one object, in the view's space.
class ObjectEdges {
public:
    ObjectEdges(std::span<const Draw> draws, const View& view) : view_(view) {
        for (const Draw& draw : draws) {
            if (draw.geometry->topology() != Topology::triangles) continue;
            const Transform from_mesh = view.space.from(draw.world_from_mesh);
            for (int element = 0; element < draw.geometry->element_count(); ++element) {
                const auto [a, b, c] = corners_of(*draw.geometry, element, from_mesh);
                const Vec3d normal = normalize(cross(b - a, c - a)) * (draw.is_mirrored ? -1.0 : 1.0);
                if (normal == Vec3d{}) continue;
                corners_.insert(corners_.end(), {a, b, c});
                normals_.push_back(normal);
                is_drawn_.push_back(draw.is_double_sided || dot(normal, sight_at(a)) < 0);
            }
        }
    }

    void add_contours(double margin, std::vector<Segment>& segments) const {
        std::vector<Vec3f> rounded(corners_.size());
        std::ranges::transform(corners_, rounded.begin(), [](const Vec3d& at) { return convert<float>(at); });
        const std::vector<std::uint32_t> vertices = weld(rounded);
        std::vector<EdgeSide> sides;
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
            const auto [low, high] = std::minmax(vertices[corner], vertices[after(corner)]);
            if (low != high) sides.push_back({std::uint64_t{low} << 32U | high, corner});
        }
        std::ranges::sort(sides);
        for (auto first = sides.begin(), end = first; first != sides.end(); first = end) {
            end = std::find_if(first, sides.end(), [&](const EdgeSide& side) { return side.ends != first->ends; });
            if (std::none_of(first, end, [&](const EdgeSide& side) { return is_drawn_[side.corner / 3]; })) continue;
            if (end - first == 2 && !is_contour(first->corner, (first + 1)->corner, vertices)) continue;
            const auto segment =
                project_segment(view_, corners_[first->corner], corners_[after(first->corner)], margin);
            if (segment) segments.push_back(*segment);
        }
    }

private:
    static std::uint32_t after(std::uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
    Vec3d sight_at(const Vec3d& point) const { return view_.is_orthographic ? view_.forward : point; }

    bool is_contour(std::uint32_t one, std::uint32_t other, std::span<const std::uint32_t> vertices) const {
        // Two that run along their edge the same way are wound differently.
        const Vec3d& normal = normals_[one / 3];
        const Vec3d other_normal = normals_[other / 3] * (vertices[one] == vertices[other] ? -1.0 : 1.0);
        const Vec3d sight = sight_at(corners_[one]);
        return dot(normal, other_normal) < cos_crease || (dot(normal, sight) < 0) != (dot(other_normal, sight) < 0);
    }

    const View& view_;
    std::vector<Vec3d> corners_;
    std::vector<Vec3d> normals_;
    std::vector<bool> is_drawn_;
};

std::optional<Segment> meeting_line(const Polygon& a, const Polygon& b, const View& view) {
    const ScreenLinear gap = a.nearness - b.nearness;
    const Outline common = overlap_of(a.outline, b.outline);
    if (common.empty()) return std::nullopt;
    const double per_pixel = (view.is_orthographic ? 1 : a.nearness.at(common[0])) / view.focal_length();
    const auto normal = [&](const Polygon& it) {
        return normalize(Vec3d{it.nearness.per_x, it.nearness.per_y, per_pixel});
    };
    if (dot(normal(a), normal(b)) >= cos_crease) return std::nullopt;

    std::vector<Vec3d> ends;
    const auto add_end = [&](const Vec2d& at) { ends.push_back({at.x, at.y, a.nearness.at(at)}); };
    const auto between = [&](const Vec2d& from, const Vec2d& to, double weight) {
        add_end(mix(from, to, weight));
        return from;
    };
    for (const Vec2d& corner : common) {
        if (gap.at(corner) == 0) add_end(corner);
    }
    cut_polygon(common, [&](const Vec2d& at) { return gap.at(at); }, between, [](const Vec2d& /*kept*/) {});
    return ends.size() < 2 ? std::nullopt : std::optional(Segment{ends.front(), ends.back()});
}

}  // namespace

std::vector<Segment> find_contours(const PreparedScene& scene, const View& view, std::span<const Polygon> polygons,
                                   const PolygonGrid& grid, double width) {
    const std::span<const Draw> draws = scene.draws();
    std::vector<Segment> segments = gather_in_order<Segment>(draws.size(), 1, [&](std::size_t first, auto& found) {
        if (first > 0 && draws[first - 1].object == draws[first].object) return;
        std::size_t count = 1;
        while (first + count < draws.size() && draws[first + count].object == draws[first].object) ++count;
        ObjectEdges(draws.subspan(first, count), view).add_contours(std::min(width, 1.0), found);
    });

    const auto is_surface = [&](std::size_t index) {
        return draws[scene.draw_of(polygons[index].element)].geometry->topology() == Topology::triangles;
    };
    const auto meetings = gather_in_order<Segment>(polygons.size(), 256, [&](std::size_t index, auto& found) {
        const ScreenBox& box = grid.box(index);
        if (!is_surface(index)) return;
        for (const int other :
             grid.near(polygons[index].outline, box, [&](const ScreenBox& it) { return box.shares_depths(it); })) {
            if (std::cmp_less_equal(other, index) || !is_surface(other)) continue;
            if (layering_of(polygons[index], polygons[other]) != Layering::piercing) continue;
            if (const auto line = meeting_line(polygons[index], polygons[other], view)) found.push_back(*line);
        }
    });
    segments.insert(segments.end(), meetings.begin(), meetings.end());
    return segments;
}

}  // namespace tondo
