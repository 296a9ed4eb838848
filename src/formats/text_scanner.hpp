#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tondo {

/// Reads the words and numbers of a text format, whatever the locale. Lines end in LF, CRLF or CR.
class TextScanner {
public:
    /// Starts at `position`; lines are counted from the start of `text`.
    explicit TextScanner(std::string_view text, std::size_t position = 0)
        : start_(text.data()), next_(start_ + position), end_(start_ + text.size()) {}

    std::string_view whole() const { return {start_, end_}; }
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
        while (next_ != end_ && !is_line_break(*next_)) {
            // To the first of the next eight characters that is a carriage return or lower.
            const std::uint64_t bytes = eight_at(++next_);
            const std::uint64_t low = (bytes - ('\r' + 1) * each_byte) & ~bytes & 0x80 * each_byte;
            next_ += std::countr_zero(low) / 8;
        }
    }

    /// The very next character, or zero at the end.
    char peek() const { return next_ == end_ ? '\0' : *next_; }

    /// Consumes the very next character, if it is `letter`.
    bool take(char letter) {
        if (next_ == end_ || *next_ != letter) return false;
        ++next_;
        return true;
    }

    /// Consumes `words` if they come next, on any line, as whole words.
    bool take_words(std::string_view words) {
        skip_space();
        const std::string_view rest(next_, end_);
        if (!rest.starts_with(words) || (rest.size() > words.size() && !is_space(rest[words.size()]))) return false;
        next_ += words.size();
        return true;
    }

    /// The whole number that the very next characters spell, whatever follows them.
    [[gnu::always_inline]] std::optional<std::int64_t> leading_integer() {
        const bool is_negative = peek() == '-';
        const char* const first = next_ + (is_negative ? 1 : 0);
        std::uint64_t digits = 0;
        const char* const last = append_digits(first, digits);
        if (last == first || last - first > exact_digits) return std::nullopt;
        next_ = last;
        return is_negative ? -static_cast<std::int64_t>(digits) : static_cast<std::int64_t>(digits);
    }

    /// The same for the first eight digits of one without a sign.
    bool take_short_index(std::uint32_t& index) {
        const auto [value, count] = digits_at(next_);
        index = value;
        next_ += count;
        return count > 0;
    }

    /// The same for any number with a decimal point.
    std::optional<double> leading_number();

    /// Most numbers have few digits and a small exponent, which one operation rounds correctly (Clinger 1990). This
    /// consumes only those. White space or `stop` ends one.
    [[gnu::always_inline]] bool take_plain_number(double& value, char stop = ' ') {
        skip_space();
        const bool is_negative = peek() == '-';
        const char* const first = next_ + (is_negative ? 1 : 0);
        std::uint64_t digits = 0;
        // The whole part is short, and a loop lets the processor guess where it ends.
        const char* point = first;
        for (; point != end_ && *point >= '0' && *point <= '9'; ++point)
            digits = 10 * digits + static_cast<unsigned>(*point - '0');
        const bool has_point = point != end_ && *point == '.';
        const char* last = has_point ? append_digits(point + 1, digits) : point;
        if (point == first || last - first > exact_digits) return false;
        std::ptrdiff_t exponent = has_point ? point + 1 - last : 0;
        const auto goes_on = [&] { return last != end_ && !is_space(*last) && *last != stop; };
        if (goes_on()) {
            if (end_ - last < 3 || (*last != 'e' && *last != 'E') || (last[1] != '-' && last[1] != '+')) return false;
            std::uint64_t size = 0;
            const char* const sign = std::exchange(last, append_digits(last + 2, size)) + 1;
            if (last == sign + 1 || last > sign + 4 || goes_on()) return false;
            exponent += static_cast<std::ptrdiff_t>(size) * (*sign == '-' ? -1 : 1);
            if (std::abs(exponent) >= std::ssize(powers)) return false;
        }
        const auto whole = static_cast<double>(static_cast<std::int64_t>(digits));
        value = exponent > 0 ? whole * powers[exponent] : whole / powers[-exponent];
        if (is_negative) value = -value;
        next_ = last;
        return true;
    }

    /// Consumes the next word, on any line, if it is a number.
    [[gnu::always_inline]] bool take_number(double& value) {
        if (take_plain_number(value)) return true;
        // On copies, so that this scanner can stay in registers.
        TextScanner copy = *this;
        double unusual = 0;
        const bool is_number = copy.take_unusual_number(unusual);
        next_ = copy.next_;
        value = unusual;
        return is_number;
    }
    std::optional<double> find_number() {
        double value = 0;
        return take_number(value) ? std::optional(value) : std::nullopt;
    }

    /// The next word, on any line, which must be a number.
    double number() {
        double value = 0;
        if (!take_number(value)) fail_on_word(word(), "a number");
        return value;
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

    /// A `double` holds any number of so many, and each of `powers`.
    static constexpr int exact_digits = 15;
    static constexpr auto powers =
        std::to_array<double>({1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                               1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22});
    static constexpr std::uint64_t each_byte = 0x0101010101010101;

    /// The eight characters from `at` on, with zeros past the end.
    std::uint64_t eight_at(const char* at) const {
        std::uint64_t bytes = 0;
        if (end_ - at >= 8) [[likely]] {
            std::memcpy(&bytes, at, 8);
            return bytes;
        }
        for (int place = 0; place < end_ - at; ++place)
            bytes |= std::uint64_t{static_cast<std::uint8_t>(at[place])} << (8 * place);
        return bytes;
    }

    /// The number that up to eight digits from `at` on spell, and how many they are. Neighbouring digits are joined
    /// into pairs, and those into fours (Lemire 2021).
    [[gnu::always_inline]] std::pair<std::uint32_t, int> digits_at(const char* at) const {
        std::uint64_t values = eight_at(at) ^ '0' * each_byte;
        const int count = std::countr_zero(((values + 0x76 * each_byte) | values) & 0x80 * each_byte) / 8;
        if (count == 0) return {0, 0};
        values <<= 64 - 8 * count;
        values = (values * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
        values = (values * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
        return {static_cast<std::uint32_t>(values * (10000ULL << 32 | 1) >> 32), count};
    }

    [[gnu::always_inline]] const char* append_digits(const char* at, std::uint64_t& digits) const {
        static constexpr std::array<std::uint64_t, 9> scales{1,      10,      100,      1000,     10000,
                                                             100000, 1000000, 10000000, 100000000};
        while (true) {
            const auto [value, count] = digits_at(at);
            digits = digits * scales[count] + value;
            at += count;
            if (count < 8) return at;
        }
    }

    [[gnu::noinline]] bool take_unusual_number(double& value);

    const char* start_;
    const char* next_;
    const char* end_;
};

}  // namespace tondo
