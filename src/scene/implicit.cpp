// Dual contouring (Ju et al. 2002): one vertex in each leaf of an octree, and one quad across each edge that the
// surface crosses.

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "math/polygon_cut.hpp"
#include "scene/formula_shapes.hpp"
#include "scene/implicit_octree.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

constexpr std::size_t edges_per_job = 4096;
constexpr int bisections = 14;

struct SurfacePoint {
    Vec3f position;
    Vec3f normal;
};

struct Crossing {
    std::array<int, 4> cells;  ///< Counter-clockwise, seen from the front.
    SurfacePoint point;
};

Vec3f normal_from(const Vec3f& gradient) { return convert<float>(normalize(convert<double>(gradient))); }

/// Where `is_like_start`, a mask for a vector of points, ends on the way from `start` to `end`.
template <class Test>
Vec3<Floats> bisect(Vec3<Floats> start, Vec3<Floats> end, const Test& is_like_start) {
    for (int round = 0; round < bisections; ++round) {
        const Vec3<Floats> middle = (start + end) * 0.5F;
        const Mask advances = is_like_start(middle);
        start = select(advances, middle, start);
        end = select(advances, end, middle);
    }
    return (start + end) * 0.5F;
}

/// For a vector of edges. One whose ends have the same sign is searched for a turning point of the other sign: a sheet
/// that is thinner than any cell still gets both its faces.
void find_crossings(const Formula& formula, std::span<const ImplicitOctree::Edge> edges, std::vector<Crossing>& found) {
    const Vec3<Floats> from = points_in_lanes(0, edges.size(), [&](std::size_t index) { return edges[index].from; });
    const Vec3<Floats> to = points_in_lanes(0, edges.size(), [&](std::size_t index) { return edges[index].to; });
    const auto is_inside = [&](const Vec3<Floats>& at) { return evaluate(formula, at) < 0; };
    const Mask starts_inside = is_inside(from);
    const auto nears_zero = [&](const Vec3<Floats>& at) {
        return (evaluate_along(formula, at, to - from).slope < 0) ^ starts_inside;
    };
    const auto add = [&](Mask lanes, const Vec3<Floats>& start, const Vec3<Floats>& end, Mask leaves) {
        if (!any(lanes)) return;
        const Vec3<Floats> at =
            bisect(start, end, [&](const Vec3<Floats>& point) { return is_inside(point) == leaves; });
        const Vec3<Floats> gradient = evaluate_gradient(formula, at).slope;
        for_each_lane(bits_of(lanes && first_lanes(static_cast<int>(edges.size()))), [&](int lane) {
            Crossing crossing{edges[lane].cells, {point_in_lane(at, lane), normal_from(point_in_lane(gradient, lane))}};
            Vec3f outward = normalize(edges[lane].to - edges[lane].from);
            if (!leaves.get(lane)) {
                std::ranges::reverse(crossing.cells);
                outward = -outward;
            }
            // Where the formula jumps, its gradient says nothing.
            if (!(dot(crossing.point.normal, outward) > -0.5F) || crossing.point.normal == Vec3f{})
                crossing.point.normal = outward;
            found.push_back(crossing);
        });
    };

    const Mask crosses_once = starts_inside ^ is_inside(to);
    add(crosses_once, from, to, starts_inside);
    const Mask dips = !crosses_once && nears_zero(from) && !nears_zero(to);
    if (!any(dips)) return;
    const Vec3<Floats> turning = bisect(from, to, nears_zero);
    const Mask crosses_twice = dips && (is_inside(turning) ^ starts_inside);
    add(crosses_twice, from, turning, starts_inside);
    add(crosses_twice, turning, to, !starts_inside);
}

std::vector<Crossing> crossings_of(const Formula& formula, const ImplicitOctree& octree) {
    const std::vector<ImplicitOctree::Edge> edges = octree.edges();
    std::vector<std::vector<Crossing>> parts(edges.size() / edges_per_job + 1);
    parallel_ranges(edges.size(), edges_per_job, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += lane_count) {
            find_crossings(formula, std::span(edges).subspan(first, std::min<std::size_t>(lane_count, end - first)),
                           parts[begin / edges_per_job]);
        }
    });
    std::vector<Crossing> all;
    for (const std::vector<Crossing>& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

/// The tangent planes of the crossings around a cell, as the normal equations of the point nearest to them all.
struct TangentPlanes {
    int cell = none;
    int count = 0;
    Transform equations{{}, {}, {}, {}};
    Vec3d points{};
    Vec3d normals{};

    void add(const SurfacePoint& point) {
        const Vec3d position = convert<double>(point.position);
        const Vec3d normal = convert<double>(point.normal);
        auto& [x, y, z, right_side] = equations;
        x = x + normal * normal.x, y = y + normal * normal.y, z = z + normal * normal.z;
        right_side = right_side + normal * dot(normal, position);
        points = points + position;
        normals = normals + normal;
        ++count;
    }
    Vec3d mean() const { return points / count; }
    bool is_creased() const { return length(normals) < 0.97 * count; }
    /// A weak pull towards the mean settles what the planes leave open.
    Vec3d nearest() const {
        const double pull = 0.002 * count;
        Transform matrix{equations.x, equations.y, equations.z};
        matrix.x.x += pull, matrix.y.y += pull, matrix.z.z += pull;
        return mean() + matrix.inverse().vector(equations.origin - equations.vector(mean()));
    }
};

/// On a crease it is where the tangent planes meet, and has no normal. Otherwise Newton's method puts it on the
/// surface.
SurfacePoint vertex_of(const Formula& formula, const ImplicitOctree& octree, const TangentPlanes& planes) {
    const double side = octree.side(planes.cell);
    const Vec3d low = convert<double>(octree.low_corner(planes.cell));
    const auto near_cell = [&](Vec3d point) {
        for (int axis = 0; axis < 3; ++axis)
            point[axis] = std::clamp(point[axis], low[axis] - side / 2, low[axis] + 1.5 * side);
        return convert<float>(point);
    };
    if (planes.is_creased()) return {near_cell(planes.nearest()), {}};

    Vec3d point = planes.mean();
    Vec3d normal = normalize(planes.normals);
    for (int round = 0; round < 2; ++round) {
        const auto [value, gradient] = evaluate_gradient(formula, point);
        const double distance = value / length(gradient);
        if (!(std::abs(distance) < side / 2 && dot(normalize(gradient), normal) > 0.9)) break;
        normal = normalize(gradient);
        point = point - normal * distance;
    }
    return {near_cell(point), convert<float>(normal)};
}

/// One for each cell, of which only those beside a crossing are set.
std::vector<SurfacePoint> vertices_of(const Formula& formula, const ImplicitOctree& octree,
                                      std::span<const Crossing> crossings) {
    std::vector<int> planes_of(octree.cell_count(), none);
    std::vector<TangentPlanes> planes;
    for (const Crossing& crossing : crossings) {
        for (const int cell : crossing.cells) {
            if (planes_of[cell] == none) {
                planes_of[cell] = static_cast<int>(planes.size());
                planes.push_back({cell});
            }
            planes[planes_of[cell]].add(crossing.point);
        }
    }
    std::vector<SurfacePoint> vertices(octree.cell_count());
    parallel_ranges(planes.size(), edges_per_job, [&](std::size_t begin, std::size_t end) {
        for (; begin < end; ++begin) vertices[planes[begin].cell] = vertex_of(formula, octree, planes[begin]);
    });
    return vertices;
}

/// Adds the part of a triangle that is within `bounds`, with vertices of its own.
void add_within(Primitive& mesh, std::vector<SurfacePoint>& polygon, const Bounds& bounds) {
    for (int face = 0; face < 6; ++face) {
        const int axis = face % 3;
        const auto wall = static_cast<float>(face < 3 ? bounds.low[axis] : bounds.high[axis]);
        const auto distance = [&](const SurfacePoint& at) {
            return (at.position[axis] - wall) * (face < 3 ? 1.F : -1.F);
        };
        if (std::ranges::all_of(polygon, [&](const SurfacePoint& at) { return distance(at) >= 0; })) continue;
        const auto between = [&](const SurfacePoint& a, const SurfacePoint& b, float weight) {
            SurfacePoint point{mix(a.position, b.position, weight), normalize(mix(a.normal, b.normal, weight))};
            point.position[axis] = wall;
            return point;
        };
        std::vector<SurfacePoint> kept;
        cut_polygon(polygon, distance, between, [&](const SurfacePoint& at) { kept.push_back(at); });
        polygon = kept;
    }
    for (std::size_t last = 2; last < polygon.size(); ++last) {
        for (const SurfacePoint& corner : {polygon[0], polygon[last - 1], polygon[last]}) {
            mesh.positions.push_back(corner.position);
            mesh.normals.push_back(corner.normal);
        }
    }
}

/// Triangles that share no vertices yet.
Primitive triangles_of(std::span<const Crossing> crossings, std::span<const SurfacePoint> vertices,
                       const Bounds& bounds) {
    Primitive mesh;
    std::vector<SurfacePoint> polygon;
    for (const auto& [cells, point] : crossings) {
        std::array<SurfacePoint, 4> quad{};
        for (int corner = 0; corner < 4; ++corner) {
            quad[corner] = vertices[cells[corner]];
            if (quad[corner].normal == Vec3f{}) quad[corner].normal = point.normal;
        }
        // Of the two diagonals, the one whose triangles lie more like the surface follows a crease.
        const auto agreement = [&](int corner) {
            const Vec3f& at = quad[corner].position;
            const Vec3f across = cross(quad[(corner + 1) % 4].position - at, quad[(corner + 3) % 4].position - at);
            return across == Vec3f{} ? 1 : dot(normal_from(across), point.normal);
        };
        const int start = std::min(agreement(1), agreement(3)) >= std::min(agreement(0), agreement(2)) ? 0 : 1;
        for (const int first : {start, start + 2}) {
            polygon = {quad[first], quad[(first + 1) % 4], quad[(first + 2) % 4]};
            const auto differ = [&](int a, int b) { return polygon[a].position != polygon[b].position; };
            if (differ(0, 1) && differ(1, 2) && differ(2, 0)) add_within(mesh, polygon, bounds);
        }
    }
    return mesh;
}

}  // namespace

Primitive make_implicit(const ImplicitSurface& surface, const MeshQuality& quality) {
    const Formula formula = parse_formula(surface.formula, "xyz");
    const ImplicitOctree octree(formula, surface.bounds, quality.tolerance_in(surface.bounds), quality.triangles / 2);
    const std::vector<Crossing> crossings = crossings_of(formula, octree);
    const Primitive loose = triangles_of(crossings, vertices_of(formula, octree, crossings), surface.bounds);
    if (loose.positions.empty()) fail("no place was found within the bounds where the formula changes its sign");

    Primitive mesh{.indices = weld(loose.positions, loose.normals), .exact = surface};
    for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
        const std::uint32_t first = mesh.indices[corner];
        mesh.indices[corner] = first == corner ? mesh.positions.size() : mesh.indices[first];
        if (first != corner) continue;
        mesh.positions.push_back(loose.positions[corner]);
        mesh.normals.push_back(loose.normals[corner]);
    }
    return mesh;
}

}  // namespace tondo
