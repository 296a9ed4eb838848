#include "base/unicode.hpp"

#include <bit>
#include <cstdint>

#include "tondo/text.hpp"

namespace tondo {
namespace {

std::u32string letters_of(std::string_view text) {
    std::u32string letters;
    while (!text.empty()) letters += take_letter(text);
    return letters;
}

char32_t folded_letter(char32_t letter) {
    // For U+00C0 to U+017F, the letter under the accent; a dot where there is none.
    constexpr std::string_view bases =
        "aaaaaaaceeeeiiiidnooooo.ouuuuy..aaaaaaaceeeeiiiidnooooo.ouuuuy.y"
        "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.lllllll"
        "lllnnnnnnn..oooooo..rrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
    static_assert(bases.size() == 0x180 - 0xC0);
    const auto is_within = [&](char32_t first, char32_t last) { return letter >= first && letter <= last; };
    if (is_within(0xC0, 0x17F) && bases[letter - 0xC0] != '.') return static_cast<char32_t>(bases[letter - 0xC0]);
    const bool is_capital = is_within('A', 'Z') || is_within(0x391, 0x3A9) || is_within(0x410, 0x42F);
    return is_capital ? letter + 0x20 : letter;
}

}  // namespace

char32_t take_letter(std::string_view& text) {
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(text[at]); };
    const auto size = static_cast<std::size_t>(std::countl_one(byte(0)));
    bool is_sequence = size >= 2 && size <= 4 && size <= text.size();
    char32_t letter = byte(0) & (0x7F >> size);
    for (std::size_t at = 1; at < size && is_sequence; ++at) {
        is_sequence = (byte(at) & 0xC0) == 0x80;
        letter = letter << 6 | (byte(at) & 0x3F);
    }
    is_sequence &= letter >= 0x80 && letter <= 0x10FFFF && (letter < 0xD800 || letter > 0xDFFF);
    if (!is_sequence) letter = byte(0);
    text.remove_prefix(is_sequence ? size : 1);
    return letter;
}

void append_utf8(char32_t letter, std::string& text) {
    if (letter < 0x80) return text.push_back(static_cast<char>(letter));
    const int more = letter < 0x800 ? 1 : letter < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80 >> more | letter >> (6 * more));
    for (int left = more - 1; left >= 0; --left) text += static_cast<char>(0x80 | (letter >> (6 * left) & 0x3F));
}

SharedBytes as_utf8(SharedBytes file) {
    const std::span<const std::uint8_t> bytes = file.bytes;
    if (bytes.size() < 2 || bytes[0] + bytes[1] != 0xFF + 0xFE) return file;
    const std::size_t low = bytes[0] == 0xFF ? 0 : 1;
    const auto unit = [&](std::size_t at) -> char32_t { return bytes[at + low] | bytes[at + 1 - low] << 8; };
    std::string text;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        char32_t letter = unit(at);
        if (letter == 0) return file;  // binary
        if (letter >> 10 == 0xD800 >> 10 && at + 3 < bytes.size()) {
            at += 2;
            letter = 0x10000 + ((letter & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(letter, text);
    }
    return SharedBytes::adopt({text.begin(), text.end()});
}

std::string inert(std::string_view text) {
    std::string shown;
    for (const char32_t letter : letters_of(text)) {
        const bool is_control = letter < ' ' || (letter >= 0x7F && letter < 0xA0);
        const bool reorders = (letter >= 0x2028 && letter <= 0x202E) || (letter >= 0x2066 && letter <= 0x2069);
        append_utf8(is_control || reorders ? '?' : letter, shown);
    }
    return shown;
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), to_lower_ascii);
    return result;
}

std::string folded(std::string_view name) {
    std::string result;
    for (const char32_t letter : letters_of(name)) {
        const bool is_accent = letter >= 0x300 && letter < 0x370;
        if (!is_accent) append_utf8(folded_letter(letter), result);
    }
    return result;
}

}  // namespace tondo
