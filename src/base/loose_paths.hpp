#pragma once

// Paths as people write them on other systems.

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace tondo {

/// With forward slashes.
std::filesystem::path portable_path(std::string_view name);

/// Finds files whatever the letter case or accents of their paths. It lists each folder once. Threads may share one.
class LooseFinder {
public:
    /// `folder / name`, as the disk spells it if the name as given is not there.
    std::filesystem::path entry_like(const std::filesystem::path& folder, const std::filesystem::path& name) const;

    /// A regular file, at an absolute path.
    std::optional<std::filesystem::path> file_like(const std::filesystem::path& path) const;

    /// The file that a scene file or a list in `folder` means by `name`, which may also be an absolute path from
    /// another machine. It is `folder / name` if that exists, or nothing like it does.
    std::filesystem::path named_in(const std::filesystem::path& folder, const std::filesystem::path& name) const;

private:
    mutable std::mutex lock_;
    mutable std::map<std::filesystem::path, std::map<std::string, std::filesystem::path>> listings_;
};

}  // namespace tondo
