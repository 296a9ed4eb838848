#pragma once

#include <filesystem>
#include <vector>

namespace tondo {

bool is_model_list(const std::filesystem::path& path);

/// The paths in a text file, one a line, however an editor or a shell has saved it. A relative one starts at the
/// list's folder, unless it is found only from the working folder.
std::vector<std::filesystem::path> read_model_list(const std::filesystem::path& path);

}  // namespace tondo
