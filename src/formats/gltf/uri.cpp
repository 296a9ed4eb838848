#include "formats/gltf/uri.hpp"

#include <simdutf.h>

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

/// In either alphabet of RFC 4648, and with any padding, also between pieces.
Buffer<std::uint8_t> decode_base64(std::string_view text) {
    Buffer<std::uint8_t> bytes(text.size() / 4 * 3 + 3);
    std::size_t size = 0;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find('='));
        const simdutf::result decoded =
            simdutf::base64_to_binary(piece, std::span(bytes).subspan(size), simdutf::base64_default_or_url);
        if (decoded.error == simdutf::INVALID_BASE64_CHARACTER)
            fail("{} is not a base64 digit", excerpt(piece.substr(decoded.count, 1)));
        size += decoded.count;
        text.remove_prefix(std::min(piece.size() + 1, text.size()));
    }
    bytes.resize(size);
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
