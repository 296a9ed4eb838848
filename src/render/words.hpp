#pragma once

// Small helpers for the words that users type.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tondo {

/// The parts of `text` between any of `separators`, without the spaces around them. Empty text has no parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

std::string join(std::span<const std::string_view> words, std::string_view separator);

/// How many insertions, deletions, changes and swaps of neighbouring letters turn one word into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The first of the words in `known`, which is not empty, that are most like `word`.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

/// "unknown `kind` 'word'; did you mean ...?", followed by all that are known if they are few.
std::string unknown_word(std::string_view kind, std::string_view word, std::span<const std::string_view> known);

}  // namespace tondo
