#include "jobs/batch/model_list.hpp"

#include <iconv.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// PowerShell's `>` writes UTF-16.
std::string list_as_utf8(std::span<const std::uint8_t> bytes) {
    std::string text(as_text(bytes));
    if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF")) return text;
    std::string converted(2 * text.size(), '\0');
    char* from = text.data();
    char* to = converted.data();
    std::size_t unread = text.size();
    std::size_t room = converted.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) != -1) {
        iconv(converter, &from, &unread, &to, &room);
        iconv_close(converter);
    }
    if (unread > 0) fail("it begins as UTF-16, but cannot be read as that; save it as UTF-8");
    converted.resize(converted.size() - room);
    return converted;
}

std::string_view without_quotes(std::string_view line) {
    const bool is_quoted = line.size() > 1 && line.front() == line.back() && (line[0] == '"' || line[0] == '\'');
    return is_quoted ? line.substr(1, line.size() - 2) : line;
}

std::optional<fs::path> find_listed(const fs::path& folder, std::string_view entry) {
    std::string with_slashes(entry);
    std::ranges::replace(with_slashes, '\\', '/');
    for (const fs::path& path : {folder / entry, fs::path(entry), folder / with_slashes, fs::path(with_slashes)}) {
        if (std::error_code unreadable; fs::exists(path, unreadable)) return path;
    }
    return std::nullopt;
}

}  // namespace

bool is_model_list(const fs::path& path) {
    const std::string extension = extension_of(path);
    return path == "-" || extension == "txt" || extension == "list" || extension == "lst";
}

std::vector<fs::path> read_model_list(const fs::path& path) {
    const SharedBytes file = read_file(path);
    const std::string text = within(path.string(), [&] { return list_as_utf8(file.bytes); });
    std::vector<fs::path> entries;
    for (std::string_view line : split(text, std::string_view("\r\n\0", 3))) {
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        const std::string_view entry = without_quotes(line);
        if (entry.empty()) continue;
        const std::optional<fs::path> found = find_listed(path.parent_path(), entry);
        if (found || !line.starts_with('#')) entries.push_back(found.value_or(path.parent_path() / entry));
    }
    return entries;
}

}  // namespace tondo
