// A grid whose lines in u and v are added wherever a cell is too far from the surface. Each line runs right across, so
// there are no cracks.

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "scene/finite.hpp"
#include "scene/formula_shapes.hpp"
#include "scene/shapes.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

constexpr int first_cells = 32;
constexpr int most_refinements = 16;
/// Of the surface's size: vertices on its border that are nearer than this are one.
constexpr double seam_width = 2e-6;

/// Points are given as shares of the two ranges.
struct Patch {
    const ParametricSurface& surface;

    Vec3d parameters(const Vec2d& at) const {
        return {mix(surface.u.x, surface.u.y, at.x), mix(surface.v.x, surface.v.y, at.y), 0};
    }
    Vec3d position(const Vec2d& at) const {
        const Vec3d uv = parameters(at);
        const Vec3d point{evaluate(surface.position.x, uv), evaluate(surface.position.y, uv),
                          evaluate(surface.position.z, uv)};
        if (!(length(point) < 1e18)) fail("the surface is infinite at u = {:.6}, v = {:.6}", uv.x, uv.y);
        return point;
    }
    /// Where the derivatives give none, as at a pole, it is that of a point a little way in.
    Vec3d normal(const Vec2d& at) const {
        for (const double inward : {0.0, 1e-6, 1e-4, 1e-2}) {
            const Vec3d uv = parameters(mix(at, Vec2d{0.499, 0.498}, inward));
            Vec3d along_u{};
            Vec3d along_v{};
            for (int axis = 0; axis < 3; ++axis) {
                const Vec3d slope = evaluate_gradient(surface.position[axis], uv).slope;
                along_u[axis] = slope.x * (surface.u.y - surface.u.x);
                along_v[axis] = slope.y * (surface.v.y - surface.v.x);
            }
            const Vec3d across = cross(along_u, along_v);
            if (length(across) > 1e-7 * (dot(along_u, along_u) + dot(along_v, along_v)) && is_finite(across))
                return normalize(across);
        }
        return {0, 1, 0};
    }
};

struct PatchGrid {
    std::vector<double> columns, rows;
    std::vector<Vec3d> points;

    std::size_t index(std::size_t column, std::size_t row) const { return row * columns.size() + column; }
    Vec2d place(std::size_t vertex) const { return {columns[vertex % columns.size()], rows[vertex / columns.size()]}; }
    void sample(const Patch& patch) {
        points.resize(columns.size() * rows.size());
        parallel_ranges(points.size(), 1024, [&](std::size_t begin, std::size_t end) {
            for (; begin < end; ++begin) points[begin] = patch.position(place(begin));
        });
    }
};

/// How far the surface strays from the straight line between two vertices. No ripple can be in step with both of the
/// places that are tried.
double straying(const Patch& patch, const PatchGrid& grid, std::size_t from, std::size_t to) {
    const Vec3d chord = grid.points[to] - grid.points[from];
    double farthest = 0;
    for (const double share : {0.5, 2 - std::numbers::phi}) {
        const Vec3d offset = patch.position(mix(grid.place(from), grid.place(to), share)) - grid.points[from];
        const double along = chord == Vec3d{} ? 0 : std::clamp(dot(offset, chord) / dot(chord, chord), 0.0, 1.0);
        farthest = std::max(farthest, length(offset - chord * along));
    }
    return farthest;
}

/// The largest error in each column of cells and in each row. That of a diagonal counts against the side that is more
/// curved, or else longer.
Vec2<std::vector<double>> errors_of(const Patch& patch, const PatchGrid& grid) {
    const std::size_t width = grid.columns.size() - 1;
    const std::size_t height = grid.rows.size() - 1;
    std::vector<Vec2d> of_cells(width * height);
    parallel_ranges(of_cells.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t cell = begin; cell < end; ++cell) {
            const std::size_t low = grid.index(cell % width, cell / width);
            const std::size_t high = low + width + 2;
            const auto [a, b, c, d] =
                std::array{grid.points[low], grid.points[low + 1], grid.points[high], grid.points[high - 1]};
            Vec2d error{straying(patch, grid, low, low + 1), straying(patch, grid, low, high - 1)};
            if (cell / width + 1 == height) error.x = std::max(error.x, straying(patch, grid, high - 1, high));
            if (cell % width + 1 == width) error.y = std::max(error.y, straying(patch, grid, low + 1, high));
            const Vec3d middle = patch.position((grid.place(low) + grid.place(high)) / 2);
            const double bulge = std::abs(dot(middle - (a + c) / 2, normalize(cross(c - a, d - b))));
            const bool is_twisted = bulge > 2 * (error.x + error.y);
            double& blamed = (is_twisted ? length(b - a) > length(d - a) : error.x > error.y) ? error.x : error.y;
            blamed = std::max(blamed, bulge);
            of_cells[cell] = error;
        }
    });
    Vec2<std::vector<double>> errors{std::vector<double>(width), std::vector<double>(height)};
    for (std::size_t cell = 0; cell < of_cells.size(); ++cell) {
        errors.x[cell % width] = std::max(errors.x[cell % width], of_cells[cell].x);
        errors.y[cell / width] = std::max(errors.y[cell / width], of_cells[cell].y);
    }
    return errors;
}

std::vector<double> with_lines_added(std::span<const double> lines, std::span<const double> errors, double tolerance) {
    std::vector<double> result{lines[0]};
    for (std::size_t cell = 0; cell < errors.size(); ++cell) {
        if (errors[cell] > tolerance) result.push_back((lines[cell] + lines[cell + 1]) / 2);
        result.push_back(lines[cell + 1]);
    }
    return result;
}

void refine(const Patch& patch, PatchGrid& grid, double tolerance, int most_triangles) {
    for (int round = 0; round < most_refinements; ++round) {
        const auto errors = errors_of(patch, grid);
        const double worst = std::max(std::ranges::max(errors.x), std::ranges::max(errors.y));
        // The worst come first, so that a budget is spent evenly.
        const double limit = std::max(tolerance, worst / 8);
        PatchGrid finer{with_lines_added(grid.columns, errors.x, limit), with_lines_added(grid.rows, errors.y, limit)};
        const auto triangles = 2 * (std::ssize(finer.columns) - 1) * (std::ssize(finer.rows) - 1);
        if (worst <= tolerance || triangles > most_triangles) return;
        finer.sample(patch);
        grid = std::move(finer);
    }
}

/// Gives vertices of the border that all but coincide the same position.
void close_seams(PatchGrid& grid, double width) {
    std::vector<Vec3d*> border;
    for (std::size_t vertex = 0; vertex < grid.points.size(); ++vertex) {
        const auto [u, v] = grid.place(vertex);
        if (u == 0 || u == 1 || v == 0 || v == 1) border.push_back(&grid.points[vertex]);
    }
    const auto key = [](const Vec3d* point) { return dot(*point, {0.48, 0.6, 0.64}); };
    std::ranges::stable_sort(border, {}, key);
    std::vector<const Vec3d*> distinct;
    for (Vec3d* const point : border) {
        const auto near = std::ranges::lower_bound(distinct, key(point) - width, {}, key);
        const auto same =
            std::find_if(near, distinct.end(), [&](const Vec3d* other) { return length(*other - *point) <= width; });
        if (same == distinct.end()) {
            distinct.push_back(point);
        } else {
            *point = **same;
        }
    }
}

void turn_outward(Primitive& mesh) {
    double volume = 0;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](int at) { return convert<double>(mesh.positions[mesh.indices[first + at]]); };
        volume += dot(corner(0), cross(corner(1), corner(2)));
    }
    if (volume >= 0) return;
    std::ranges::reverse(mesh.indices);
    for (Vec3f& normal : mesh.normals) normal = -normal;
}

}  // namespace

Primitive make_parametric(const ParametricSurface& surface, const MeshQuality& quality) {
    const Patch patch{surface};
    PatchGrid grid;
    for (int line = 0; line <= first_cells; ++line) grid.columns.push_back(static_cast<double>(line) / first_cells);
    grid.rows = grid.columns;
    grid.sample(patch);
    Bounds bounds;
    for (const Vec3d& point : grid.points) bounds.add(point);
    refine(patch, grid, quality.tolerance_in(bounds), quality.triangles);
    close_seams(grid, seam_width * length(bounds.size()));

    const std::size_t count = grid.points.size();
    Primitive mesh{.positions = std::vector<Vec3f>(count),
                   .normals = std::vector<Vec3f>(count),
                   .uv_sets = {std::vector<Vec2f>(count)}};
    parallel_ranges(count, 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            mesh.positions[vertex] = convert<float>(grid.points[vertex]);
            mesh.normals[vertex] = convert<float>(patch.normal(grid.place(vertex)));
            mesh.uv_sets[0][vertex] = convert<float>(grid.place(vertex));
        }
    });
    const auto stride = static_cast<std::uint32_t>(grid.columns.size());
    for (std::uint32_t low = 0; low + stride < count; ++low) {
        if ((low + 1) % stride == 0) continue;
        add_triangle(mesh, low, low + 1, low + stride + 1);
        add_triangle(mesh, low, low + stride + 1, low + stride);
    }
    if (mesh.indices.empty()) fail("the surface has no area: its formulas must depend on both u and v");
    if (is_closed(mesh)) turn_outward(mesh);
    return mesh;
}

}  // namespace tondo
