#pragma once

// From a scene's elements to the screen.

#include "prepare/prepared_scene.hpp"
#include "prepare/view.hpp"
#include "vector/polygon.hpp"

namespace tondo {

/// The parts of the elements that face the eye and lie in the picture, in the scene's order. Points and lines become
/// rectangles, as in the rasteriser.
std::vector<Polygon> project_polygons(const PreparedScene& scene, const View& view, const Options& options);

/// The part of a line of the view's space that is in the picture, or within `margin` pixels of it.
std::optional<Segment> project_segment(const View& view, const Vec3d& from, const Vec3d& to, double margin);

}  // namespace tondo
