#pragma once

// Light path expressions (Heckbert 1990), compiled to one deterministic automaton.

#include <span>
#include <vector>

#include "tondo/options.hpp"
#include "trace/trace_data.hpp"

namespace tondo {

/// A path starts in state 0, and pass i is bit i. Throws `UsageError`, with the position, for a malformed expression.
std::vector<PathState> compile_light_paths(std::span<const LightPathPass> passes);

}  // namespace tondo
