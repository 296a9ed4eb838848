#pragma once

#include <string>
#include <string_view>

#include "tondo/memory.hpp"

namespace tondo {

void append_utf8(char32_t letter, std::string& text);

/// The letters of UTF-8 text. A byte that is not part of any is taken to be Latin-1.
std::u32string letters_of(std::string_view text);

/// `file` as it is, unless it is UTF-16 text with a byte-order mark, as Windows programs save it.
SharedBytes as_utf8(SharedBytes file);

/// Valid UTF-8 with a question mark for each character that could steer a terminal.
std::string inert(std::string_view text);

/// The same for names that differ only in letter case, in accents, or in how those are encoded.
std::string folded(std::string_view name);

}  // namespace tondo
