#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// Throws `UsageError` for options that the mode cannot serve.
void check_mode(const Options& options);

}  // namespace tondo
