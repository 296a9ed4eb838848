#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tondo {

/// Reads the words and numbers of a text format, whatever the locale. Lines end in LF, CRLF or CR.
class TextScanner {
public:
    /// Starts at `position`; lines are counted from the start of `text`.
    explicit TextScanner(std::string_view text, std::size_t position = 0)
        : start_(text.data()), next_(start_ + position), end_(start_ + text.size()) {}

    std::size_t position() const { return static_cast<std::size_t>(next_ - start_); }

    /// Whether only white space is left.
    bool at_end() {
        skip_space();
        return next_ == end_;
    }

    /// Whether only white space is left on this line.
    bool at_line_end() {
        while (next_ != end_ && is_space(*next_) && !is_line_break(*next_)) ++next_;
        return next_ == end_ || is_line_break(*next_);
    }

    /// The next word, on any line. It is empty at the end.
    std::string_view word() {
        skip_space();
        const char* const first = next_;
        while (next_ != end_ && !is_space(*next_)) ++next_;
        return {first, next_};
    }

    /// Up to the line break, which is not consumed, and without the white space around it.
    std::string_view rest_of_line();

    /// Moves to the line break, and does not consume it.
    void skip_line() {
        while (next_ != end_ && !is_line_break(*next_)) ++next_;
    }

    /// The very next character, or zero at the end.
    char peek() const { return next_ == end_ ? '\0' : *next_; }

    /// Consumes the very next character, if it is `letter`.
    bool take(char letter) {
        if (next_ == end_ || *next_ != letter) return false;
        ++next_;
        return true;
    }

    /// The whole number that the very next characters spell, whatever follows them.
    std::optional<std::int64_t> leading_integer() {
        const bool is_negative = peek() == '-';
        const char* const first = next_ + (is_negative ? 1 : 0);
        std::uint64_t digits = 0;
        const char* const last = append_digits(first, digits);
        if (last == first || last - first > exact_digits) return std::nullopt;
        next_ = last;
        return is_negative ? -static_cast<std::int64_t>(digits) : static_cast<std::int64_t>(digits);
    }

    /// The same for any number with a decimal point.
    std::optional<double> leading_number();

    /// Consumes the next word, on any line, if it is a number.
    std::optional<double> find_number() {
        double value = 0;
        return take_plain_number(value) ? value : find_unusual_number();
    }

    /// The next word, on any line, which must be a number.
    double number() {
        double value = 0;
        return take_plain_number(value) ? value : unusual_number();
    }

    /// Throws an `Error` that names the current line.
    [[noreturn]] void fail(const std::string& cause) const;
    /// For a word that is not `expected`.
    [[noreturn]] void fail_on_word(std::string_view found, std::string_view expected) const;

private:
    /// Control characters count, since some programs end a file with them.
    static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
    static bool is_line_break(char letter) { return letter == '\n' || letter == '\r'; }

    void skip_space() {
        while (next_ != end_ && is_space(*next_)) ++next_;
    }

    /// A `double` holds any number of so many, and the power of ten that scales it.
    static constexpr int exact_digits = 15;

    const char* append_digits(const char* at, std::uint64_t& digits) const {
        for (; at != end_ && *at >= '0' && *at <= '9'; ++at) digits = 10 * digits + static_cast<unsigned>(*at - '0');
        return at;
    }

    /// Most numbers are a few digits around a point, which one division rounds correctly (Clinger 1990).
    bool take_plain_number(double& value) {
        static constexpr std::array<double, exact_digits + 1> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        skip_space();
        const bool is_negative = peek() == '-';
        const char* const first = next_ + (is_negative ? 1 : 0);
        std::uint64_t digits = 0;
        const char* const point = append_digits(first, digits);
        const bool has_point = point != end_ && *point == '.';
        const char* const last = has_point ? append_digits(point + 1, digits) : point;
        if (point == first || last - first > exact_digits || (last != end_ && !is_space(*last))) return false;
        value = static_cast<double>(static_cast<std::int64_t>(digits));
        if (has_point) value /= powers[static_cast<std::size_t>(last - point - 1)];
        if (is_negative) value = -value;
        next_ = last;
        return true;
    }

    std::optional<double> find_unusual_number();
    double unusual_number();

    const char* start_;
    const char* next_;
    const char* end_;
};

}  // namespace tondo
