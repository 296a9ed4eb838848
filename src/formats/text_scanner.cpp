#include "formats/text_scanner.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/fail.hpp"
#include "formats/text.hpp"

namespace tondo {

std::string_view TextScanner::rest_of_line() {
    if (at_line_end()) return {};
    const char* const first = next_;
    skip_line();
    std::string_view line(first, next_);
    while (is_space(line.back())) line.remove_suffix(1);
    return line;
}

std::optional<double> TextScanner::leading_number() {
    double value = 0;
    const auto [stop, problem] = std::from_chars(next_, end_, value);
    if (problem != std::errc()) return std::nullopt;
    next_ = stop;
    return value;
}

/// Many digits, an exponent, a plus sign, a decimal comma from an exporter that follows its locale, or Visual C++'s
/// `1.#QNAN` and its kin.
std::optional<double> TextScanner::find_unusual_number() {
    const char* const first = next_;
    if (const std::optional<double> value = leading_number(); value && is_space(peek())) return value;
    next_ = first;
    const std::string_view found = word();
    if (found.starts_with("1.#") || found.starts_with("-1.#")) return std::numeric_limits<double>::quiet_NaN();
    std::string usual(found.substr(found.starts_with('+') ? 1 : 0));
    if (!usual.ends_with(',')) std::ranges::replace(usual, ',', '.');
    TextScanner again(usual);
    if (const std::optional<double> value = again.leading_number(); value && again.at_end()) return value;
    next_ = first;
    return std::nullopt;
}

double TextScanner::unusual_number() {
    const std::optional<double> value = find_unusual_number();
    if (!value) fail_on_word(word(), "a number");
    return *value;
}

void TextScanner::fail(const std::string& cause) const {
    const auto line_breaks = std::max(std::count(start_, next_, '\n'), std::count(start_, next_, '\r'));
    tondo::fail("line {}: {}", line_breaks + 1, cause);
}

void TextScanner::fail_on_word(std::string_view found, std::string_view expected) const {
    if (found.empty()) fail(formatted("the file ends where {} should be", expected));
    fail(formatted("expected {}, not {}", expected, excerpt(found)));
}

}  // namespace tondo
