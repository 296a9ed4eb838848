#include "base/loose_paths.hpp"

#include <algorithm>
#include <vector>

#include "base/unicode.hpp"

namespace tondo {

namespace fs = std::filesystem;

fs::path portable_path(std::string_view name) {
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    return portable;
}

fs::path LooseFinder::entry_like(const fs::path& folder, const fs::path& name) const {
    std::error_code problem;
    if (fs::exists(folder / name, problem)) return folder / name;
    const std::scoped_lock lock(lock_);
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (is_new) {
        for (fs::directory_iterator entry(folder, problem); entry != fs::directory_iterator();
             entry.increment(problem)) {
            // The first by name, since a folder is listed in any order.
            fs::path& first = listing->second[folded(entry->path().filename().native())];
            if (first.empty() || entry->path() < first) first = entry->path();
        }
    }
    const auto found = listing->second.find(folded(name.native()));
    return found == listing->second.end() ? folder / name : found->second;
}

std::optional<fs::path> LooseFinder::file_like(const fs::path& path) const {
    std::error_code problem;
    if (fs::is_regular_file(path, problem)) return path;
    fs::path found;
    for (const fs::path& part : path) {
        found = entry_like(found, part);
        if (!fs::exists(found, problem)) return std::nullopt;
    }
    return fs::is_regular_file(found, problem) ? std::optional(found) : std::nullopt;
}

fs::path LooseFinder::named_in(const fs::path& folder, const fs::path& name) const {
    std::error_code problem;
    if (fs::exists(folder / name, problem)) return folder / name;
    const fs::path path = portable_path(name.native());
    std::vector<fs::path> places{path};
    if (path.is_absolute() || path.native().find(":/") == 1) {
        places.insert(places.end(), {path.parent_path().filename() / path.filename(), path.filename()});
    }
    for (const fs::path& place : places) {
        const std::optional<fs::path> file = file_like(fs::absolute(folder / place, problem).lexically_normal());
        if (file) return folder.is_absolute() ? *file : file->lexically_proximate(fs::current_path());
    }
    return folder / name;
}

}  // namespace tondo
