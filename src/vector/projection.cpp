#include "vector/projection.hpp"

#include "math/polygon_cut.hpp"
#include "prepare/corners.hpp"
#include "raster/scene_bins.hpp"
#include "vector/gather.hpp"

namespace tondo {
namespace {

/// Polygons run on a little past the picture's border, so that it is not anti-aliased.
constexpr double picture_margin = 2;

/// Works on what `View::projection` gives.
class Frustum {
public:
    Frustum(const View& view, double margin) : is_orthographic_(view.is_orthographic) {
        const Vec2d low = convert<double>(view.center_pixel()) + (0.5 + margin);
        const Vec2d high = convert<double>(Vec2<int>{view.size.width, view.size.height}) + 2 * margin - low;
        const auto side = [&](double x, double y, double w) {
            return is_orthographic_ ? Vec4d{x, y, 0, w} : Vec4d{x, y, w, 0};
        };
        planes_ = {Vec4d{0, 0, 1, -near_plane}, side(1, 0, low.x), side(-1, 0, high.x), side(0, 1, low.y),
                   side(0, -1, high.y)};
    }

    /// Also takes a segment, or a point, as a polygon.
    void clip(std::vector<Vec3d>& corners) const {
        for (const Vec4d& plane : planes_) {
            const auto distance = [&](const Vec3d& at) { return dot(plane.xyz(), at) + plane.w; };
            if (std::ranges::all_of(corners, [&](const Vec3d& at) { return distance(at) >= 0; })) continue;
            std::vector<Vec3d> kept;
            const auto between = [](const Vec3d& a, const Vec3d& b, double weight) { return mix(a, b, weight); };
            cut_polygon(corners, distance, between, [&](const Vec3d& at) { kept.push_back(at); });
            corners = std::move(kept);
        }
    }

    std::optional<Segment> segment(const Vec3d& from, const Vec3d& to) const {
        std::vector corners{from, to};
        clip(corners);
        if (corners.empty()) return std::nullopt;
        const auto [first, last] =
            std::ranges::minmax(corners, {}, [&](const Vec3d& at) { return dot(at, to - from); });
        return Segment{on_screen(first), on_screen(last)};
    }

    /// With the nearness as z.
    Vec3d on_screen(const Vec3d& at) const {
        return is_orthographic_ ? Vec3d{at.x, at.y, 2 - at.z} : Vec3d{at.x, at.y, 1} / at.z;
    }

    ScreenLinear nearness_of(const std::array<Vec3d, 3>& triangle) const {
        const Vec3d normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
        const double level = dot(normal, triangle[0]);
        if (is_orthographic_) return {normal.x / normal.z, normal.y / normal.z, 2 - level / normal.z};
        return {normal.x / level, normal.y / level, normal.z / level};
    }

private:
    bool is_orthographic_;
    std::array<Vec4d, 5> planes_{};
};

std::optional<Polygon> triangle_on_screen(const Frustum& frustum, const Draw& draw,
                                          const std::array<Vec3d, 3>& corners) {
    std::vector<Vec3d> clipped(corners.begin(), corners.end());
    frustum.clip(clipped);
    Polygon polygon{.outline = Outline(clipped.size()), .nearness = frustum.nearness_of(corners)};
    std::ranges::transform(clipped, polygon.outline.begin(), [&](const Vec3d& at) {
        const Vec3d point = frustum.on_screen(at);
        return Vec2d{point.x, point.y};
    });
    // Rows run down, so a front face has a negative area.
    const double area = area_of(polygon.outline);
    if (!(std::abs(area) > 1e-9) || !std::isfinite(polygon.nearness.steepness())) return std::nullopt;
    if (!draw.is_double_sided && (area < 0) == draw.is_mirrored) return std::nullopt;
    if (area < 0) std::ranges::reverse(polygon.outline);
    return polygon;
}

std::optional<Polygon> stroke_on_screen(const Frustum& frustum, double width, const std::array<Vec3d, 3>& corners) {
    const std::optional<Segment> segment = frustum.segment(corners[0], corners[1]);
    if (!segment) return std::nullopt;
    const Vec2d from{segment->from.x, segment->from.y};
    const Vec2d to{segment->to.x, segment->to.y};
    const double run = std::hypot(to.x - from.x, to.y - from.y);
    const Vec2d along = run > screen_epsilon ? (to - from) / run : Vec2d{1, 0};
    const Vec2d cap = along * (width / 2);
    const Vec2d side{-cap.y, cap.x};
    const Vec2d slope = along * ((segment->to.z - segment->from.z) / (run + width));
    const Vec2d start = from - cap;
    return Polygon{{start - side, to + cap - side, to + cap + side, start + side},
                   {slope.x, slope.y, segment->from.z - slope.x * start.x - slope.y * start.y}};
}

}  // namespace

std::vector<Polygon> project_polygons(const PreparedScene& scene, const View& view, const Options& options) {
    return gather_in_order<Polygon>(scene.groups().size(), 4, [&](std::size_t index, std::vector<Polygon>& polygons) {
        const auto [draw_index, group] = scene.groups()[index];
        const Draw& draw = scene.draws()[draw_index];
        const Topology topology = draw.geometry->topology();
        const double width = topology == Topology::points  ? options.point_size
                             : topology == Topology::lines ? options.line_width
                                                           : 0;
        const Frustum frustum(view, picture_margin + width);
        const Transform projection = view.projection * view.space.from(draw.world_from_mesh);
        constexpr int group_size = lane_count * Cluster::size;
        const int end = std::min((group + 1) * group_size, draw.geometry->element_count());
        for (int element = group * group_size; element < end; ++element) {
            const std::array corners = corners_of(*draw.geometry, element, projection);
            std::optional<Polygon> polygon =
                width == 0 ? triangle_on_screen(frustum, draw, corners) : stroke_on_screen(frustum, width, corners);
            if (!polygon) continue;
            polygon->element = draw.first_element + element;
            polygon->is_opaque = draw.alpha_mode == AlphaMode::opaque;
            polygons.push_back(std::move(*polygon));
        }
    });
}

std::optional<Segment> project_segment(const View& view, const Vec3d& from, const Vec3d& to, double margin) {
    return Frustum(view, margin).segment(view.projection.point(from), view.projection.point(to));
}

}  // namespace tondo
