#pragma once

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The scene as the options want it drawn: with the chosen animation alone, the look's materials, and its meshes
/// displaced. Throws `UsageError` for options that the mode or the scene cannot serve.
Scene stage(Scene scene, const Options& options);

}  // namespace tondo
