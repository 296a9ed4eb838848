#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// The options that differ from their defaults, as `configure` takes them.
TONDO_API std::vector<Setting> settings_of(const Options& options);

/// The files that the options read.
TONDO_API std::vector<std::filesystem::path> files_named_by(const Options& options);

}  // namespace tondo
