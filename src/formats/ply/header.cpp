#include "formats/ply/header.hpp"

#include <array>

#include "base/fail.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"

namespace tondo::ply {
namespace {

std::string_view word_on_line(TextScanner& text, std::string_view expected) {
    if (text.at_line_end()) text.fail(formatted("the line ends where {} should be", expected));
    return text.word();
}

Type type_named(std::string_view name, const TextScanner& text) {
    // In the order of `Type`: the original names, and those that give the size.
    constexpr auto names = std::to_array<std::array<std::string_view, 2>>({{"char", "int8"},
                                                                           {"uchar", "uint8"},
                                                                           {"short", "int16"},
                                                                           {"ushort", "uint16"},
                                                                           {"int", "int32"},
                                                                           {"uint", "uint32"},
                                                                           {"long", "int64"},
                                                                           {"ulong", "uint64"},
                                                                           {"float", "float32"},
                                                                           {"double", "float64"}});
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (equal_ignoring_case(name, names[index][0]) || equal_ignoring_case(name, names[index][1])) {
            return static_cast<Type>(index);
        }
    }
    text.fail_on_word(name, "a type");
}

Encoding read_encoding(TextScanner& text) {
    const std::string_view name = word_on_line(text, "an encoding");
    if (equal_ignoring_case(name, "ascii")) return Encoding::text;
    if (equal_ignoring_case(name, "binary_little_endian")) return Encoding::little_endian;
    if (equal_ignoring_case(name, "binary_big_endian")) return Encoding::big_endian;
    text.fail_on_word(name, "ascii, binary_little_endian or binary_big_endian");
}

Element read_element(TextScanner& text) {
    Element element{.name = word_on_line(text, "a name")};
    const std::string_view count = word_on_line(text, "a count");
    const char* const end = count.data() + count.size();
    if (std::from_chars(count.data(), end, element.count) != std::from_chars_result{end, {}}) {
        text.fail_on_word(count, "a count");
    }
    return element;
}

Property read_property(TextScanner& text) {
    Property property{};
    std::string_view type = word_on_line(text, "a type");
    if (equal_ignoring_case(type, "list")) {
        property.length_type = type_named(word_on_line(text, "a type"), text);
        type = word_on_line(text, "a type");
    }
    property.type = type_named(type, text);
    property.name = word_on_line(text, "a name");
    return property;
}

/// MeshLab's convention, which scanners' programs follow.
void read_comment(TextScanner& text, Header& header) {
    if (text.at_line_end() || !equal_ignoring_case(text.word(), "TextureFile")) return;
    header.texture_files.push_back(unquoted(text.rest_of_line()));
}

/// The length of the line break at `position`. Binary data may begin with LF, so after a CR that is part of the break
/// only if the header's other lines have it too.
std::size_t last_line_break_size(std::string_view file, std::size_t position) {
    const bool has_line_feeds = file.substr(0, position).find('\n') != std::string_view::npos;
    if (has_line_feeds && file.substr(position).starts_with("\r\n")) return 2;
    return position < file.size() ? 1 : 0;
}

std::optional<std::size_t> find(const Element& element, std::initializer_list<std::string_view> names, bool is_list) {
    for (const std::string_view name : names) {
        for (std::size_t index = 0; index < element.properties.size(); ++index) {
            const Property& property = element.properties[index];
            if (property.length_type.has_value() == is_list && equal_ignoring_case(property.name, name)) return index;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::size_t> Element::find_value(std::initializer_list<std::string_view> names) const {
    return find(*this, names, false);
}

std::optional<std::size_t> Element::find_list(std::initializer_list<std::string_view> names) const {
    return find(*this, names, true);
}

Header read_header(std::string_view file) {
    TextScanner text(file);
    if (file.empty()) fail("the file is empty");
    if (!equal_ignoring_case(text.word(), "ply")) fail("not PLY: it does not begin with \"ply\"");

    Header header;
    std::optional<Encoding> encoding;
    // Lines of other kinds are skipped: some exporters write comments without the keyword.
    for (std::string_view keyword; !equal_ignoring_case(keyword, "end_header"); text.rest_of_line()) {
        keyword = text.word();
        if (keyword.empty()) text.fail_on_word(keyword, "\"end_header\"");
        if (equal_ignoring_case(keyword, "format")) {
            encoding = read_encoding(text);
        } else if (equal_ignoring_case(keyword, "element")) {
            header.elements.push_back(read_element(text));
        } else if (equal_ignoring_case(keyword, "property")) {
            if (header.elements.empty()) text.fail("a property comes before any element");
            header.elements.back().properties.push_back(read_property(text));
        } else if (equal_ignoring_case(keyword, "comment")) {
            read_comment(text, header);
        }
    }
    if (!encoding) fail("the header has no \"format\" line");
    header.encoding = *encoding;
    header.size = text.position() + last_line_break_size(file, text.position());
    return header;
}

}  // namespace tondo::ply
