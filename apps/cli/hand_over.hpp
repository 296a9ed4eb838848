#pragma once

// Commands that another program carries out, so that this one needs neither a display's libraries nor Python. That
// program gets each setting as NAME=VALUE, then --, then the inputs.

#include "command_line.hpp"

namespace tondo::cli {

/// Whether the settings ask for Dask. A batch has worker processes of its own.
bool wants_cluster(const std::vector<Setting>& settings, bool is_batch);

// These replace the process, or throw `Error`.
[[noreturn]] void hand_to_cluster(const std::string& verb, const RenderCommand& command);
[[noreturn]] void hand_to_viewer(const RenderCommand& command);

}  // namespace tondo::cli
