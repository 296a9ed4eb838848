#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "tondo/memory.hpp"

namespace tondo {

/// Takes the first letter off UTF-8 text. A byte that is not part of any is taken to be Latin-1.
char32_t take_letter(std::string_view& text);

void append_utf8(char32_t letter, std::string& text);

/// `file` as it is, unless it is UTF-16 text with a byte-order mark, as Windows programs save it.
SharedBytes as_utf8(SharedBytes file);

constexpr char to_lower_ascii(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, to_lower_ascii, to_lower_ascii);
}

/// Of ASCII letters alone, whatever the locale.
std::string lower_case(std::string_view text);

/// The same for names that differ only in letter case, in accents, or in how those are encoded.
std::string folded(std::string_view name);

}  // namespace tondo
