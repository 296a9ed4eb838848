#pragma once

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Applies the options `normals`, `color` and `color_by`. Positions are those at `time`. Throws `UsageError` if nothing
/// in the scene has the property.
void restyle(Scene& scene, const Options& options, std::optional<double> time);

}  // namespace tondo
