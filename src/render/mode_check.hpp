#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// Whether the user's shaders take the place of the built-in look.
inline bool draws_scene(const Options& options) {
    return !options.vertex.empty() || !options.geometry.empty() || !options.fragment.empty();
}

/// Throws `UsageError` for options that the mode cannot serve.
void check_mode(const Options& options);

}  // namespace tondo
