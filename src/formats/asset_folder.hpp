#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/memory_budget.hpp"
#include "formats/read_options.hpp"
#include "formats/zip_archive.hpp"

namespace tondo {

/// The files that a model may name. Threads may share one.
class AssetFolder {
public:
    /// Regular files in or below the model's own folder, a `textures` folder beside that, or the asset root, once
    /// symbolic links are resolved. So a model from a stranger cannot put other files of this machine into a picture.
    static std::unique_ptr<AssetFolder> on_disk(const std::filesystem::path& model, const ReadOptions& options,
                                                MemoryBudget& budget);
    /// The entries of an archive, for a model in its `folder`.
    static std::unique_ptr<AssetFolder> in_archive(std::shared_ptr<const ZipArchive> archive,
                                                   const std::filesystem::path& folder, const MemoryBudget& budget);

    AssetFolder() = default;
    AssetFolder(const AssetFolder&) = delete;
    AssetFolder& operator=(const AssetFolder&) = delete;
    virtual ~AssetFolder() = default;

    /// The file that `name` means, if there is one. It may have backslashes, or the wrong letter case or accents. A
    /// path that leads nowhere, such as one from another machine, is sought by its last parts.
    std::optional<std::filesystem::path> find(std::string_view name) const;

    /// Finds and reads a file, once however often it is named. Throws `Error` with the name and the cause.
    SharedBytes read(std::string_view name);

    std::vector<std::filesystem::path> files_read() const;
    /// The names that `read` did not find.
    std::set<std::string> missing() const;

private:
    /// The file at `place`, which is absolute or starts at the model's folder, if it may be read.
    virtual std::optional<std::filesystem::path> locate(const std::filesystem::path& place) const = 0;
    /// The last resort: a file of that name in any folder.
    virtual std::optional<std::filesystem::path> locate_anywhere(const std::filesystem::path& /*name*/) const {
        return {};
    }
    virtual SharedBytes load(const std::filesystem::path& file) const = 0;
    /// Ends the sentence "no file NAME".
    virtual std::string_view where() const = 0;

    mutable std::mutex files_lock_;
    std::map<std::filesystem::path, SharedBytes> files_;
    std::set<std::string> missing_;
};

}  // namespace tondo
