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

/// Many digits, a large exponent, a plus sign, a decimal comma from an exporter that follows its locale, or Visual
/// C++'s `1.#QNAN` and its kin.
bool TextScanner::take_unusual_number(double& value) {
    const char* const first = next_;
    std::optional<double> number = leading_number();
    if (!number || !is_space(peek())) {
        next_ = first;
        const std::string_view found = word();
        std::string usual(found.substr(found.starts_with('+') ? 1 : 0));
        if (!usual.ends_with(',')) std::ranges::replace(usual, ',', '.');
        TextScanner again(usual);
        number = again.leading_number();
        if (!again.at_end()) number.reset();
        if (found.starts_with("1.#") || found.starts_with("-1.#")) number = std::numeric_limits<double>::quiet_NaN();
    }
    if (!number) next_ = first;
    value = number.value_or(0);
    return number.has_value();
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
