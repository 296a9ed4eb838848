#include "file_watch.hpp"

namespace tondo::viewer {

/// A file that is missing has one too.
FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatch::add(const std::filesystem::path& file) { stamps_.try_emplace(file, stamp_of(file)); }

bool FileWatch::has_settled_change() {
    bool is_changing = false;
    for (auto& [file, stamp] : stamps_) {
        const Stamp now = stamp_of(file);
        is_changing |= std::exchange(stamp, now) != now;
    }
    return std::exchange(has_change_, is_changing) && !is_changing;
}

}  // namespace tondo::viewer
