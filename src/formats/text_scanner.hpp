#pragma once

#include <charconv>
#include <cstdint>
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

    /// The next word, on any line, as a number.
    double number() { return parse<double>(); }

    /// The same, but quicker where the number is whole.
    double likely_integer() { return parse<std::int64_t>(); }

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

    template <class T>
    double parse() {
        skip_space();
        T value{};
        const auto [stop, problem] = std::from_chars(next_, end_, value);
        if (problem != std::errc() || (stop != end_ && !is_space(*stop))) return parse_unusual();
        next_ = stop;
        return static_cast<double>(value);
    }

    double parse_unusual();

    const char* start_;
    const char* next_;
    const char* end_;
};

}  // namespace tondo
