#pragma once

#include "tondo/options.hpp"

namespace tondo {

/// The options that differ from their defaults, as `configure` takes them.
TONDO_API std::vector<Setting> settings_of(const Options& options);

/// The defaults, but for those of the `settings` that have these names. The others may rest on a scene file's.
TONDO_API Options options_named(std::span<const Setting> settings, std::initializer_list<std::string_view> names);

/// The files that the options read.
TONDO_API std::vector<std::filesystem::path> files_named_by(const Options& options);

}  // namespace tondo
