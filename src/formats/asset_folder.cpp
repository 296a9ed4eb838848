#include "formats/asset_folder.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "formats/text.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file.
fs::path resolve_links(const fs::path& path) {
    std::error_code missing;
    return fs::canonical(path, missing);
}

/// `folder / name`, in the letter case of the disk if the name as given is not there.
fs::path entry_ignoring_case(const fs::path& folder, const fs::path& name) {
    std::error_code problem;
    if (fs::exists(folder / name, problem)) return folder / name;
    fs::path first_match;  // by name, since a folder is listed in any order
    for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator(); entry.increment(problem)) {
        const fs::path& path = entry->path();
        if (!equal_ignoring_case(path.filename().native(), name.native())) continue;
        if (first_match.empty() || path < first_match) first_match = path;
    }
    return first_match.empty() ? folder / name : first_match;
}

/// The real path of a regular file, or else an empty one.
fs::path regular_file_ignoring_case(const fs::path& path) {
    std::error_code problem;
    if (fs::is_regular_file(path, problem)) return resolve_links(path);
    fs::path found;
    for (const fs::path& part : path) {
        found = entry_ignoring_case(found, part);
        if (!fs::exists(found, problem)) return {};
    }
    return fs::is_regular_file(found, problem) ? resolve_links(found) : fs::path();
}

bool is_absolute_anywhere(std::string_view name) {
    return name.starts_with('/') || (name.size() > 2 && name.substr(1, 2) == ":/");
}

}  // namespace

AssetFolder::AssetFolder(const fs::path& model) {
    std::error_code problem;
    if (!fs::is_regular_file(model, problem)) return;  // a pipe has no folder
    folder_ = resolve_links(fs::absolute(model, problem).parent_path());
    // The link to `textures` is not resolved, lest it lead anywhere. Stores such as git-annex link each of a model's
    // files into one other folder, so the folder of the model's real file counts as its own too.
    roots_ = {folder_, entry_ignoring_case(folder_.parent_path(), "textures"), resolve_links(model).parent_path()};
    std::erase(roots_, fs::path());
}

bool AssetFolder::allows(const fs::path& path) const {
    return std::ranges::any_of(
        roots_, [&](const fs::path& root) { return std::ranges::mismatch(root, path).in1 == root.end(); });
}

std::vector<fs::path> AssetFolder::places_for(std::string_view name) const {
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    std::vector<fs::path> places{(folder_ / portable).lexically_normal()};
    if (is_absolute_anywhere(portable)) {
        const fs::path file_name = fs::path(portable).filename();
        places.push_back(folder_ / file_name);
        places.push_back(folder_ / "textures" / file_name);
        places.push_back(folder_.parent_path() / "textures" / file_name);
    }
    return places;
}

std::optional<fs::path> AssetFolder::find(std::string_view name) const {
    if (name.find('\0') != std::string_view::npos) return std::nullopt;
    for (const fs::path& place : places_for(name)) {
        fs::path file = regular_file_ignoring_case(place);
        if (allows(file)) return file;
    }
    return std::nullopt;
}

SharedBytes AssetFolder::read(std::string_view name) {
    const std::optional<fs::path> path = find(name);
    // One message for every cause, so that it does not tell a stranger which files exist elsewhere.
    if (!path) fail("no file {} in the model's folder, or in a textures folder beside that", excerpt(name));

    std::unique_lock lock(files_lock_);
    if (const auto known = files_.find(*path); known != files_.end()) return known->second;
    lock.unlock();
    SharedBytes file = read_file(*path);
    lock.lock();
    return files_.try_emplace(*path, std::move(file)).first->second;
}

std::size_t AssetFolder::bytes_read() const {
    const std::scoped_lock lock(files_lock_);
    std::size_t total = 0;
    for (const auto& [path, file] : files_) total += file.bytes.size();
    return total;
}

}  // namespace tondo
