#include "jobs/batch/model_list.hpp"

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
    const std::size_t high = text[0] == '\xFE' ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
        units += static_cast<char16_t>(bytes[at + high] << 8 | bytes[at + 1 - high]);
    try {
        return fs::path(units).string();
    } catch (const fs::filesystem_error&) {
        fail("it begins as UTF-16, but cannot be read as that; save it as UTF-8");
    }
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
