#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tondo {

/// Text from a file, fit for a message: cut if it is long, and without control characters.
std::string printable(std::string_view text);

/// The same in quotes.
inline std::string excerpt(std::string_view text) { return '"' + printable(text) + '"'; }

constexpr std::string_view unquoted(std::string_view text) {
    return text.size() > 1 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

constexpr char to_lower_ascii(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, to_lower_ascii, to_lower_ascii);
}

}  // namespace tondo
