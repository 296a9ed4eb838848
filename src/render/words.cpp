#include "render/words.hpp"

#include <algorithm>
#include <numeric>

#include "base/unicode.hpp"

namespace tondo {
namespace {

std::string_view trim(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
        parts.push_back(trim(text.substr(begin, end - begin)));
        begin = end + 1;
    }
    return parts;
}

std::string join(std::span<const std::string_view> words, std::string_view separator) {
    std::string text;
    for (std::size_t index = 0; index < words.size(); ++index) {
        if (index > 0) text += separator;
        text += words[index];
    }
    return text;
}

// The optimal string alignment distance, keeping three rows of its table.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= from.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
            if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
    const std::string typed = lower_case(word);
    return std::ranges::min(known, {}, [&](std::string_view candidate) {
        const std::size_t distance = edit_distance(typed, candidate);
        // A part of a longer word, as "color" is of "base_color", counts as one slip.
        const bool is_part = typed.size() > 3 && candidate.find(typed) != std::string_view::npos;
        return std::pair(is_part ? 1 : distance, distance);
    });
}

std::string unknown_word(std::string_view kind, std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t few = 12;
    std::string message = "unknown " + std::string(kind) + " '" + std::string(word) + "'";
    if (known.empty()) return message + "; there are none";
    message += "; did you mean '" + std::string(nearest_word(word, known)) + "'?";
    if (known.size() > 1 && known.size() <= few) message += " (known: " + join(known, ", ") + ")";
    return message;
}

}  // namespace tondo
