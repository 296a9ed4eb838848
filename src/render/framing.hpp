#pragma once

#include <optional>
#include <vector>

#include "render/cameras.hpp"

namespace tondo {

/// The views that `options` place by eye, target, angles or orbit. What they leave open is chosen so that the geometry
/// is centred and fills `options.fill` of the picture.
std::vector<Camera> frame_scene(const Extent& extent, const Options& options);

}  // namespace tondo
