#include "formats/text_scanner.hpp"

#include <algorithm>
#include <limits>

#include "base/fail.hpp"
#include "formats/text.hpp"

namespace tondo {

std::string_view TextScanner::rest_of_line() {
    if (at_line_end()) return {};
    const char* const first = next_;
    next_ = std::find_if(next_, end_, is_line_break);
    std::string_view line(first, next_);
    while (is_space(line.back())) line.remove_suffix(1);
    return line;
}

/// A plus sign, a decimal comma from an exporter that follows its locale, or Visual C++'s `1.#QNAN` and its kin.
double TextScanner::parse_unusual() {
    const std::string_view found = word();
    if (found.starts_with("1.#") || found.starts_with("-1.#")) return std::numeric_limits<double>::quiet_NaN();
    std::string usual(found.substr(found.starts_with('+') ? 1 : 0));
    if (!usual.ends_with(',')) std::ranges::replace(usual, ',', '.');
    const char* const end = usual.data() + usual.size();
    double value = 0;
    if (std::from_chars(usual.data(), end, value) != std::from_chars_result{end, {}}) fail_on_word(found, "a number");
    return value;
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
