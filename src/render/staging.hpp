#pragma once

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The scene as the options want it drawn: with the chosen animation alone, the look's materials, and its meshes
/// displaced. Throws `UsageError` for options that the mode or the scene cannot serve.
Scene stage(Scene scene, const Options& options);

/// Throws `UsageError` for options that the mode cannot serve.
void check_mode(const Options& options);

/// Keeps the animations of that name, since several models may each have one, or else the one of that index.
void choose_animation(Scene& scene, const std::string& choice);

/// The moment that the options name, or none for the default pose.
std::optional<double> start_time(const Options& options);

/// The time of the last key: of one animation, or of any.
double duration_of(const Animation& animation);
double duration_of(const Scene& scene);

}  // namespace tondo
