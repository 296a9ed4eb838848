#pragma once

// Spheres and implicit surfaces, which rays meet without triangles. A hit on one keeps its place in the shape's own
// coordinates: x and y as the weights, and the bits of z as the element.

#include <functional>

#include "math/formula.hpp"
#include "trace/trace_data.hpp"

namespace tondo {

struct ExactShape {
    Formula formula;       ///< Empty for the unit sphere.
    Bounds bounds;         ///< In its own coordinates,
    Bounds placed_bounds;  ///< and in the scene's.
    Transform shape_from_scene;
};

/// Calls `stops(hit, is_back)` where the ray crosses the shape, from near to far, until it returns true. Returns
/// whether it did. The hit's part is left open.
bool cross_shape(const ExactShape& shape, const Ray<float>& ray, const std::function<bool(Hit<float>&, bool)>& stops);

}  // namespace tondo
