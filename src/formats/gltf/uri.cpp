#include "formats/gltf/uri.hpp"

#include <array>
#include <charconv>

#include "base/fail.hpp"
#include "formats/text.hpp"

namespace tondo::gltf {
namespace {

/// A percent sign that two hexadecimal digits do not follow stands for itself.
std::string decode_percent(std::string_view text) {
    std::string decoded;
    for (; !text.empty(); text.remove_prefix(1)) {
        std::uint8_t byte = 0;
        if (text[0] == '%' && text.size() >= 3 &&
            std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3) {
            decoded += static_cast<char>(byte);
            text.remove_prefix(2);
        } else {
            decoded += text[0];
        }
    }
    return decoded;
}

/// The value of each digit of both alphabets of RFC 4648; negative for other characters.
constexpr auto base64_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> values{};
    values.fill(-1);
    for (int value = 0; value < 64; ++value) values[static_cast<std::uint8_t>(digits[value])] = value;
    values['-'] = values['+'];
    values['_'] = values['/'];
    return values;
}();

Buffer<std::uint8_t> decode_base64(std::string_view text) {
    Buffer<std::uint8_t> bytes(text.size() / 4 * 3 + 3);
    std::uint8_t* next = bytes.data();
    std::uint32_t bits = 0;
    int digits = 0;
    const auto flush = [&] {
        bits <<= 6 * (4 - digits);
        for (int byte = 0; byte < digits - 1; ++byte) *next++ = static_cast<std::uint8_t>(bits >> (16 - 8 * byte));
        digits = 0;
    };
    for (const char letter : text) {
        const int value = base64_values[static_cast<std::uint8_t>(letter)];
        if (value >= 0) {
            bits = bits << 6 | static_cast<std::uint32_t>(value);
            if (++digits == 4) flush();
        } else if (letter == '=') {
            flush();
        } else if (letter != '\n' && letter != '\r' && letter != ' ') {
            fail("{} is not a base64 digit", excerpt(std::string(1, letter)));
        }
    }
    flush();
    bytes.resize(static_cast<std::size_t>(next - bytes.data()));
    return bytes;
}

Buffer<std::uint8_t> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) fail("the data URI has no comma");
    std::string_view data = uri.substr(comma + 1);
    std::string unescaped;
    if (data.find('%') != std::string_view::npos) data = unescaped = decode_percent(data);
    if (uri.substr(0, comma).ends_with(";base64")) return decode_base64(data);
    return {data.begin(), data.end()};
}

}  // namespace

bool is_data_uri(std::string_view uri) { return equal_ignoring_case(uri.substr(0, 5), "data:"); }

SharedBytes read_uri(std::string_view uri, AssetFolder& assets) {
    if (is_data_uri(uri)) return SharedBytes::adopt(decode_data_uri(uri));

    // One letter before the colon is a Windows drive.
    if (const std::size_t colon = uri.find("://"); colon != std::string_view::npos && colon > 1) {
        if (!equal_ignoring_case(uri.substr(0, colon), "file")) {
            fail("{} is not a local file, and nothing is fetched from a network", excerpt(uri));
        }
        uri.remove_prefix(colon + 3);
    }
    // Some exporters do not escape names, so "a%20b.png" may be the very name of the file.
    const std::string decoded = decode_percent(uri);
    const bool is_literal = decoded != uri && !assets.find(decoded) && assets.find(uri);
    return assets.read(is_literal ? uri : decoded);
}

}  // namespace tondo::gltf
