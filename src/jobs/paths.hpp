#pragma once

#include <filesystem>
#include <string>

namespace tondo {

/// Absolute and without dots, but with its links as they are. An empty path is the working folder.
inline std::filesystem::path full_path(const std::filesystem::path& path) {
    const std::filesystem::path full = (std::filesystem::current_path() / path).lexically_normal();
    return full.has_filename() ? full : full.parent_path();
}

/// The way from `folder` to `file`, for a stored file that is to stay true when both are moved.
inline std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
    return full_path(file).lexically_relative(full_path(folder)).string();
}

}  // namespace tondo
