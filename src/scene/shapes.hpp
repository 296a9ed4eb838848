#pragma once

// Simple shapes as triangles, with normals, one UV set and front faces outward. Each is centred on the origin with +Y
// as its axis. Sizes must be positive. `segments`, at least 3, is the number of edges that make a full circle.

#include "tondo/scene.hpp"

namespace tondo {

inline constexpr int default_segments = 96;

/// Leaves out a triangle that has shrunk to an edge, as at a pole.
void add_triangle(Primitive& shape, std::uint32_t a, std::uint32_t b, std::uint32_t c);

/// u runs around from the back (-Z) and v from the top down, so that a map of the world reads right from outside.
Primitive make_sphere(float radius, int segments = default_segments);

/// Each face shows the whole of a texture. `rounding` is the radius of the edges, at most half the shortest side.
Primitive make_box(const Vec3f& size, float rounding = 0, int segments = default_segments);

/// Faces +Y. `size` is along X and Z, as are u and v.
Primitive make_plane(const Vec2f& size);

/// Faces +Y.
Primitive make_disc(float radius, int segments = default_segments);

/// Closed at both ends.
Primitive make_cylinder(float radius, float height, int segments = default_segments);

/// Closed at its base, with its tip up.
Primitive make_cone(float radius, float height, int segments = default_segments);

/// `radius` reaches the middle of the tube.
Primitive make_torus(float radius, float tube_radius, int segments = default_segments);

/// A tube along the (`turns`, `loops`) torus knot, which goes `turns` times around the axis and `loops` times through
/// the hole; (2, 3) is the trefoil. Both are at least 1. The middle of the tube reaches out to `radius`.
Primitive make_knot(float radius, float tube_radius, int turns = 2, int loops = 3, int segments = default_segments);

}  // namespace tondo
