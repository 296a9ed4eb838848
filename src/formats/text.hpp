#pragma once

#include <string>
#include <string_view>

#include "base/unicode.hpp"

namespace tondo {

/// Text from a file, fit for a message: cut if it is long, and without control characters.
std::string printable(std::string_view text);

/// The same in quotes.
inline std::string excerpt(std::string_view text) { return '"' + printable(text) + '"'; }

constexpr std::string_view unquoted(std::string_view text) {
    return text.size() > 1 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

}  // namespace tondo
