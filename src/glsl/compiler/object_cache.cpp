#include "glsl/compiler/object_cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "base/fail.hpp"
#include "base/files.hpp"

namespace tondo::glsl {
namespace {

namespace fs = std::filesystem;

/// A recipe has one place among so many files, and takes it over. So the cache never needs cleaning.
constexpr std::size_t file_count = 1024;

fs::path cache_folder() {
    if (const char* const chosen = std::getenv("TONDO_CACHE")) return chosen;
    for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "tondo"}, {"HOME", ".cache/tondo"}}) {
        const char* const base = std::getenv(variable);
        if (base != nullptr && *base == '/') return fs::path(base) / below;
    }
    return {};
}

/// The files hold code that is run, so no other user may be able to write them.
bool make_private_folder(const fs::path& folder) {
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    return stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

/// A file is this, and then the object.
std::string heading(std::string_view recipe, std::string_view object) {
    const std::hash<std::string_view> hash;
    return formatted("{:016x}{:016x}{:016x}", hash(recipe), recipe.size(), hash(object));
}

}  // namespace

std::string cached_object(std::string_view recipe, const std::function<std::string()>& make) {
    const fs::path root = cache_folder();
    if (root.empty() || !make_private_folder(root / "shaders")) return make();
    const fs::path path = root / "shaders" / std::to_string(std::hash<std::string_view>()(recipe) % file_count);
    try {
        const SharedBytes file = read_file(path);
        const std::string_view content = as_text(file.bytes);
        const std::string_view object = content.substr(std::min(content.size(), heading("", "").size()));
        if (content.starts_with(heading(recipe, object))) return std::string(object);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has not been made yet.
    }
    std::string object = make();
    try {
        write_text(path, heading(recipe, object) + object);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it will be made again.
    }
    return object;
}

}  // namespace tondo::glsl
