#include "scene/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace tondo {
namespace {

constexpr Vec3d up{0, 1, 0};

struct Vertex {
    Vec3d position;
    Vec3d normal;
    Vec2d uv;
};

double fraction(int step, int steps) { return static_cast<double>(step) / steps; }

/// The cosine and sine of `step` parts in `steps` of a turn. Exact at half turns, so that seams and poles close.
Vec2d on_circle(int step, int steps) {
    step %= steps;
    if (2 * step == steps) return {-1, 0};
    const double angle = 2 * std::numbers::pi * fraction(step, steps);
    return {std::cos(angle), std::sin(angle)};
}

/// The level direction that starts at the back and, seen from outside, moves to the right.
Vec3d around_axis(int step, int steps) {
    const auto [cosine, sine] = on_circle(step, steps);
    return {-sine, 0, -cosine};
}

/// Adds a sheet of cells. Seen from its front, columns run to the right and rows run down.
void add_grid(Primitive& shape, int columns, int rows, const std::function<Vertex(int column, int row)>& vertex_at) {
    if (2.0 * columns * rows > limits::primitive_size) {
        fail("a shape of {} by {} segments has more than {} triangles", columns, rows, limits::primitive_size);
    }
    shape.uv_sets.resize(1);
    const std::uint32_t stride = columns + 1;
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const auto corner = static_cast<std::uint32_t>(shape.positions.size());
            const Vertex vertex = vertex_at(column, row);
            shape.positions.push_back(convert<float>(vertex.position));
            shape.normals.push_back(convert<float>(vertex.normal));
            shape.uv_sets[0].push_back(convert<float>(vertex.uv));
            if (row == 0 || column == 0) continue;
            add_triangle(shape, corner - stride - 1, corner - 1, corner);
            add_triangle(shape, corner - stride - 1, corner, corner - stride);
        }
    }
}

/// A point of an outline, in coordinates away from the axis and along it.
struct OutlinePoint {
    Vec2d position;
    Vec2d normal;
};

/// Turns an outline, which runs down the outside, around the axis.
void add_revolution(Primitive& shape, int segments, int rows, const std::function<OutlinePoint(int row)>& outline) {
    add_grid(shape, segments, rows, [&](int column, int row) {
        const auto [position, normal] = outline(row);
        const Vec3d outward = around_axis(column, segments);
        return Vertex{outward * position.x + up * position.y,
                      outward * normal.x + up * normal.y,
                      {fraction(column, segments), fraction(row, rows)}};
    });
}

/// A disc at `height` that faces up if `facing` is 1 and down if it is -1. A texture lies flat on it.
void add_cap(Primitive& shape, double radius, double height, double facing, int segments) {
    add_grid(shape, segments, 1, [&](int column, int row) {
        const bool on_rim = (row == 1) == (facing > 0);
        const Vec3d outward = on_rim ? around_axis(column, segments) : Vec3d{};
        return Vertex{outward * radius + up * height, up * facing, {(1 + outward.x) / 2, (1 + outward.z * facing) / 2}};
    });
}

/// A rounded box is a smaller box, its core, grown by a ball. A grid line on one of its faces lies at `core` along the
/// core, and its normals lean by `slope`, which reaches 1 where the next face takes over.
struct BoxLine {
    double core;
    double slope;
};

std::vector<BoxLine> box_lines(double half_core, int steps) {
    const auto slope = [&](int step) {
        return step == steps ? 1 : std::tan(std::numbers::pi / 4 * fraction(step, steps));
    };
    std::vector<BoxLine> lines{{-half_core, 0}, {half_core, 0}};
    for (int step = 1; step <= steps; ++step) {
        lines.insert(lines.begin(), {-half_core, -slope(step)});
        lines.push_back({half_core, slope(step)});
    }
    return lines;
}

void add_box_face(Primitive& shape, const Vec3d& right, const Vec3d& down, const Vec3d& half_size, double rounding,
                  int steps) {
    const auto half_along = [&](const Vec3d& axis) { return std::abs(dot(axis, half_size)); };
    const Vec3d outward = cross(down, right);
    const std::vector<BoxLine> columns = box_lines(half_along(right) - rounding, steps);
    const std::vector<BoxLine> rows = box_lines(half_along(down) - rounding, steps);
    const int cells = 2 * steps + 1;
    add_grid(shape, cells, cells, [&](int column, int row) {
        const BoxLine x = columns[column];
        const BoxLine y = rows[row];
        const Vec3d core = outward * (half_along(outward) - rounding) + right * x.core + down * y.core;
        const Vec3d lean = outward + right * x.slope + down * y.slope;
        const Vec3d on_sharp_box = core + lean * rounding;
        const Vec2d centred{dot(on_sharp_box, right) / half_along(right), dot(on_sharp_box, down) / half_along(down)};
        const Vec3d normal = normalize(lean);
        return Vertex{core + normal * rounding, normal, (centred + 1) / 2};
    });
}

}  // namespace

void add_triangle(Primitive& shape, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::vector<Vec3f>& at = shape.positions;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) shape.indices.insert(shape.indices.end(), {a, b, c});
}

Primitive make_sphere(float radius, int segments) {
    const int rows = (segments + 1) / 2;
    Primitive shape;
    add_revolution(shape, segments, rows, [&](int row) {
        const auto [cosine, sine] = on_circle(row, 2 * rows);
        return OutlinePoint{{sine * radius, cosine * radius}, {sine, cosine}};
    });
    return shape;
}

Primitive make_box(const Vec3f& size, float rounding, int segments) {
    // The right and down directions of each face: four sides that stand upright, the top and the bottom.
    constexpr std::array<std::array<Axis, 2>, 6> faces{{{Axis::x, Axis::minus_y},
                                                        {Axis::minus_z, Axis::minus_y},
                                                        {Axis::minus_x, Axis::minus_y},
                                                        {Axis::z, Axis::minus_y},
                                                        {Axis::x, Axis::z},
                                                        {Axis::x, Axis::minus_z}}};
    rounding = std::min({rounding, size.x / 2, size.y / 2, size.z / 2});
    const int steps = rounding > 0 ? (segments + 7) / 8 : 0;
    Primitive shape;
    for (const auto [right, down] : faces) {
        add_box_face(shape, direction_of(right), direction_of(down), convert<double>(size) / 2, rounding, steps);
    }
    return shape;
}

Primitive make_plane(const Vec2f& size) {
    Primitive shape;
    add_box_face(shape, {1, 0, 0}, {0, 0, 1}, Vec3d{size.x, 0, size.y} / 2, 0, 0);
    return shape;
}

Primitive make_disc(float radius, int segments) {
    Primitive shape;
    add_cap(shape, radius, 0, 1, segments);
    return shape;
}

Primitive make_cylinder(float radius, float height, int segments) {
    Primitive shape;
    add_revolution(shape, segments, 1, [&](int row) { return OutlinePoint{{radius, height * (0.5 - row)}, {1, 0}}; });
    add_cap(shape, radius, height * 0.5, 1, segments);
    add_cap(shape, radius, height * -0.5, -1, segments);
    return shape;
}

Primitive make_cone(float radius, float height, int segments) {
    // Triangles that meet in the tip cannot shade smoothly, so several rows keep them small.
    const int rows = (segments + 3) / 4;
    const Vec2d normal = Vec2d{height, radius} / std::hypot(height, radius);
    Primitive shape;
    add_revolution(shape, segments, rows, [&](int row) {
        return OutlinePoint{{radius * fraction(row, rows), height * (0.5 - fraction(row, rows))}, normal};
    });
    add_cap(shape, radius, height * -0.5, -1, segments);
    return shape;
}

Primitive make_torus(float radius, float tube_radius, int segments) {
    Primitive shape;
    add_revolution(shape, segments, segments, [&](int row) {
        const auto [cosine, sine] = on_circle(row, segments);
        const Vec2d normal{-cosine, sine};  // The seam lies in the hole.
        return OutlinePoint{Vec2d{radius, 0} + normal * tube_radius, normal};
    });
    return shape;
}

Primitive make_knot(float radius, float tube_radius, int turns, int loops, int segments) {
    // A common factor would only trace the same curve again.
    const int repeats = std::gcd(turns, loops);
    turns /= repeats;
    loops /= repeats;
    // The curve winds on a torus, whose normal gives the tube a frame that closes without a twist.
    const double minor = radius / 4.0;
    const double major = radius - minor;
    const int steps = segments * (turns + loops);
    Primitive shape;
    add_grid(shape, steps, segments, [&](int column, int row) {
        const Vec3d outward = around_axis(column * turns, steps);
        const auto [cosine, sine] = on_circle(column * loops, steps);
        const Vec3d off_torus = outward * cosine + up * sine;
        const Vec3d forward = normalize(cross(up, outward) * (turns * (major + minor * cosine)) +
                                        (up * cosine - outward * sine) * (loops * minor));
        const Vec2d around = on_circle(row, segments);
        const Vec3d normal = off_torus * around.x + cross(forward, off_torus) * around.y;
        return Vertex{outward * major + off_torus * minor + normal * tube_radius,
                      normal,
                      {fraction(column, steps), fraction(row, segments)}};
    });
    return shape;
}

}  // namespace tondo
