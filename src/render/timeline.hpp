#pragma once

// Which animation plays, from when, and for how long.

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Keeps the animations of that name, since several models may each have one, or else the one of that index.
void choose_animation(Scene& scene, const std::string& choice);

/// The moment that the options name, or none for the default pose.
std::optional<double> start_time(const Options& options);

/// The time of the last key: of one animation, or of any.
double duration_of(const Animation& animation);
double duration_of(const Scene& scene);

}  // namespace tondo
