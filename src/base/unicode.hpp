#pragma once

#include <string>
#include <string_view>

#include "tondo/memory.hpp"

namespace tondo {

void append_utf8(char32_t letter, std::string& text);

/// `file` as it is, unless it is UTF-16 text with a byte-order mark, as Windows programs save it.
SharedBytes as_utf8(SharedBytes file);

/// The same for names that differ only in letter case, in accents, or in how those are encoded.
std::string folded(std::string_view name);

}  // namespace tondo
