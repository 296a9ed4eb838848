#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "tondo/memory.hpp"

namespace tondo {

/// The files that a model may name: regular ones in or below its own folder, or a `textures` folder beside that, once
/// symbolic links are resolved. So a model from a stranger cannot put other files of this machine into a picture.
/// Threads may share one.
class AssetFolder {
public:
    explicit AssetFolder(const std::filesystem::path& model);

    /// The file that `name` means, if there is one. It may have backslashes or the wrong letter case. An absolute path
    /// from another machine is sought by its file name.
    std::optional<std::filesystem::path> find(std::string_view name) const;

    /// Finds and reads a file, once however often it is named. Throws `Error` with the name and the cause.
    SharedBytes read(std::string_view name);

    /// The size of all the files read so far.
    std::size_t bytes_read() const;

private:
    bool allows(const std::filesystem::path& path) const;
    std::vector<std::filesystem::path> places_for(std::string_view name) const;

    std::filesystem::path folder_;
    std::vector<std::filesystem::path> roots_;
    mutable std::mutex files_lock_;
    std::map<std::filesystem::path, SharedBytes> files_;
};

}  // namespace tondo
