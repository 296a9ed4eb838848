#pragma once

// Surfaces from formulas, as triangles with true normals. Both functions throw `Error`.

#include <optional>

#include "math/formula.hpp"
#include "tondo/scene.hpp"

namespace tondo {

struct MeshQuality {
    /// How far triangles may lie from the surface. Without it: 1/5000 of the diagonal of the bounds.
    std::optional<double> tolerance;
    int triangles = 500000;  ///< About the most that there may be. It wins over the tolerance.

    double tolerance_in(const Bounds& bounds) const { return tolerance.value_or(length(bounds.size()) / 5000); }
};

/// Front faces are on the positive side. The result is `exact`.
Primitive make_implicit(const ImplicitSurface& surface, const MeshQuality& quality = {});

struct ParametricSurface {
    Vec3<Formula> position;  ///< In u and v.
    Vec2d u{0, 1};           ///< From and to.
    Vec2d v{0, 1};
};

/// Front faces are outside if it is closed, else on the side of the cross product of the derivatives by u and v.
/// Texture coordinates run from 0 to 1 over the two ranges.
Primitive make_parametric(const ParametricSurface& surface, const MeshQuality& quality = {});

}  // namespace tondo
