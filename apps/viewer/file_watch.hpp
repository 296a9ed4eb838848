#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <utility>

namespace tondo::viewer {

/// When each of some files or folders last changed.
class FileWatch {
public:
    void add(const std::filesystem::path& file);
    void remove(const std::filesystem::path& file) { stamps_.erase(file); }
    /// Whether any has changed, and has been left alone since the last call, so that it is not half written.
    bool has_settled_change();

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& file);

    std::map<std::filesystem::path, Stamp> stamps_;
    bool has_change_ = false;
};

}  // namespace tondo::viewer
