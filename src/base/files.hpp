#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "tondo/memory.hpp"

namespace tondo {

/// The whole of a file or pipe; "-" is standard input. Throws `Error` with the path and the cause.
SharedBytes read_file(const std::filesystem::path& path);

/// The same without a copy, if it is a large regular file. Another program must then not shorten it while the bytes are
/// in use, or this one is killed.
SharedBytes map_file(const std::filesystem::path& path);

/// A file that appears whole, at `commit`, or not at all. Missing folders are made. "-" is standard output; it, pipes
/// and devices are written directly. Until then it has no name, where the file system allows, so a kill leaves nothing.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::uint8_t> bytes);
    void commit();

private:
    void open_beside_target();
    void choose_partial_name();

    std::filesystem::path path_;
    std::filesystem::path target_;
    std::filesystem::path partial_;  ///< Empty if there is none to rename or remove.
    bool is_unnamed_ = false;
    Descriptor file_;
};

/// The absolute path that writing to `path` would fill, through any symbolic links.
std::filesystem::path real_target(const std::filesystem::path& path);

/// Writes `parts` back to back, as one `OutputFile`.
void write_file(const std::filesystem::path& path, std::span<const std::span<const std::uint8_t>> parts);

inline void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
    write_file(path, std::span(&bytes, 1));
}

inline void write_text(const std::filesystem::path& path, std::string_view text) {
    write_file(path, std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
}

/// In lower case, without the dot.
std::string extension_of(const std::filesystem::path& path);

/// Without a leading byte-order mark.
std::string_view as_text(std::span<const std::uint8_t> bytes);

}  // namespace tondo
