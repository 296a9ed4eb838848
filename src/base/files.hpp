#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "tondo/memory.hpp"

namespace tondo {

/// The whole of a file or pipe. Throws `Error` with the path and the cause.
SharedBytes read_file(const std::filesystem::path& path);

/// Writes `parts` back to back. A file appears whole or not at all, and missing folders are made. "-" is standard
/// output; it, pipes and devices are written directly.
void write_file(const std::filesystem::path& path, std::span<const std::span<const std::uint8_t>> parts);

inline void write_file(const std::filesystem::path& path, std::span<const std::uint8_t> bytes) {
    write_file(path, std::span(&bytes, 1));
}

/// In lower case, without the dot.
std::string extension_of(const std::filesystem::path& path);

/// Without a leading byte-order mark.
std::string_view as_text(std::span<const std::uint8_t> bytes);

}  // namespace tondo
