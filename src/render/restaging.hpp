#pragma once

// How much of what a renderer keeps is undone by a change of its scene or its options.

#include "tondo/edit.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// Each takes in those before it.
enum class Upheaval : std::uint8_t { nothing, picture, pose, environment, staging };

Upheaval upheaval_between(const Options& before, const Options& after);

/// Stages `source` anew. Gives what differs in `staged`, which keeps only its textures.
SceneChanges restage(Scene& staged, const Scene& source, SceneChanges changes, const Options& options);

/// Brings `staged` up to date with `source`, and copies as little as it can. Gives what differs in `staged`.
SceneChanges follow_changes(Scene& staged, const Scene& source, SceneChanges changes, const Options& options);

}  // namespace tondo
