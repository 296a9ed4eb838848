#include "jobs/batch/model_list.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/loose_paths.hpp"
#include "base/unicode.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

std::string_view without_quotes(std::string_view line) {
    const bool is_quoted = line.size() > 1 && line.front() == line.back() && (line[0] == '"' || line[0] == '\'');
    return is_quoted ? line.substr(1, line.size() - 2) : line;
}

std::optional<fs::path> find_listed(const LooseFinder& finder, const fs::path& folder, std::string_view entry) {
    const auto exists = [](const fs::path& path) {
        std::error_code unreadable;
        return fs::exists(path, unreadable);
    };
    for (const fs::path& path :
         {folder / entry, fs::path(entry), folder / portable_path(entry), portable_path(entry)}) {
        if (exists(path)) return path;
    }
    const fs::path alike = finder.named_in(folder, entry);
    return exists(alike) ? std::optional(alike) : std::nullopt;
}

}  // namespace

bool is_model_list(const fs::path& path) {
    const std::string extension = extension_of(path);
    return path == "-" || extension == "txt" || extension == "list" || extension == "lst";
}

std::vector<fs::path> read_model_list(const fs::path& path) {
    const SharedBytes file = as_utf8(read_file(path));
    const std::string_view text = as_text(file.bytes);
    const LooseFinder finder;
    std::vector<fs::path> entries;
    for (const std::string_view line : split(text, std::string_view("\r\n\0", 3))) {
        const std::string_view entry = without_quotes(line);
        if (entry.empty()) continue;
        const std::optional<fs::path> found = find_listed(finder, path.parent_path(), entry);
        if (found) {
            entries.push_back(*found);
        } else if (!line.starts_with('#')) {
            // A pattern starts where its first folder is.
            const fs::path first = *fs::path(entry).begin();
            const bool starts_here = find_listed(finder, path.parent_path(), first.native()) == first;
            entries.push_back(starts_here ? entry : path.parent_path() / entry);
        }
    }
    return entries;
}

}  // namespace tondo
