#pragma once

#include <optional>

namespace tondo::cli {

/// Ends the process with status 1 and a message once it has run for so many seconds, whatever it is doing. A later call
/// replaces an earlier one.
void set_deadline(std::optional<double> seconds);

}  // namespace tondo::cli
