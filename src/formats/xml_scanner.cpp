#include "formats/xml_scanner.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/fail.hpp"
#include "base/unicode.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"

namespace tondo {
namespace {

/// The character of what stands between "&" and ";".
std::optional<char32_t> entity_value(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, char32_t>, 5> named{
        {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}}};
    for (const auto& [known, letter] : named) {
        if (name == known) return letter;
    }
    if (!name.starts_with('#')) return std::nullopt;
    const bool is_hexadecimal = name.starts_with("#x");
    name.remove_prefix(is_hexadecimal ? 2 : 1);
    std::uint32_t code = 0;
    std::from_chars(name.data(), name.data() + name.size(), code, is_hexadecimal ? 16 : 10);
    return code > 0 && code <= 0x10FFFF ? std::optional<char32_t>(code) : std::nullopt;
}

}  // namespace

void XmlScanner::skip_past(std::string_view end) {
    const std::size_t found = text_.find(end, position_);
    if (found == std::string_view::npos) fail("the file is cut short");
    position_ = found + end.size();
}

/// Skips white space, and returns the letter after it without consuming that.
char XmlScanner::next_letter() {
    while (position_ < text_.size() && static_cast<unsigned char>(text_[position_]) <= ' ') ++position_;
    if (position_ == text_.size()) fail("the file is cut short");
    return text_[position_];
}

std::string_view XmlScanner::read_name() {
    std::size_t first = position_;
    std::size_t last = position_;
    for (; last < text_.size(); ++last) {
        const auto letter = static_cast<unsigned char>(text_[last]);
        if (letter > '>') continue;
        if (letter <= ' ' || letter == '/' || letter >= '<') break;
        if (letter == ':') first = last + 1;
    }
    position_ = last;
    if (first == last) fail(last == text_.size() ? "the file is cut short" : "not valid XML: a name is missing");
    return {text_.data() + first, last - first};
}

void XmlScanner::read_end_tag() {
    const std::string_view name = read_name();
    if (open_.empty() || open_.back() != name) fail("not valid XML: " + excerpt(name) + " is not the open element");
    open_.pop_back();
    skip_past(">");
}

void XmlScanner::read_start_tag() {
    name_ = read_name();
    parent_ = open_.empty() ? std::string_view() : open_.back();
    attributes_.clear();
    for (char letter = next_letter(); letter != '/' && letter != '>'; letter = next_letter()) {
        const std::string_view name = read_name();
        if (next_letter() != '=') fail("not valid XML: " + excerpt(name) + " has no value");
        ++position_;
        const char quote = next_letter();
        if (quote != '"' && quote != '\'') fail("not valid XML: the value of " + excerpt(name) + " has no quotes");
        const char* const first = text_.data() + position_ + 1;
        const char* const last = std::find(first, text_.data() + text_.size(), quote);
        position_ = static_cast<std::size_t>(last - text_.data());
        if (position_ == text_.size()) fail("the file is cut short");
        ++position_;
        attributes_.push_back({name, {first, last}});
    }
    if (text_[position_] == '/') {
        ++position_;
        if (next_letter() != '>') fail("not valid XML: a tag has a stray slash");
    } else {
        open_.push_back(name_);
        if (open_.size() > deepest_) fail(formatted("elements nest more than {} deep (--max-nesting)", deepest_));
    }
    ++position_;
}

bool XmlScanner::next() {
    while (true) {
        position_ = std::min(text_.find('<', position_), text_.size());
        const std::string_view rest = text_.substr(position_);
        if (rest.empty()) break;
        ++position_;
        if (rest.starts_with("</")) {
            ++position_;
            read_end_tag();
        } else if (rest.starts_with("<?")) {
            skip_past("?>");
        } else if (rest.starts_with("<!")) {
            skip_past(rest.starts_with("<!--") ? "-->" : rest.starts_with("<![CDATA[") ? "]]>" : ">");
        } else {
            read_start_tag();
            return true;
        }
    }
    if (!open_.empty()) fail("the file is cut short, within " + excerpt(open_.back()));
    return false;
}

std::string_view XmlScanner::content() const {
    const std::string_view rest = text_.substr(position_);
    return rest.substr(0, rest.find('<'));
}

const XmlScanner::Attribute* XmlScanner::find(std::string_view attribute) const {
    // Names are too short for a call of memcmp to pay.
    const auto found = std::ranges::find_if(attributes_, [&](const Attribute& candidate) {
        return std::ranges::equal(candidate.name, attribute, [](char a, char b) { return a == b; });
    });
    return found == attributes_.end() ? nullptr : &*found;
}

std::string XmlScanner::text(std::string_view attribute) const {
    const Attribute* const found = find(attribute);
    std::string text;
    for (std::string_view rest = found != nullptr ? found->value : ""; !rest.empty();) {
        constexpr std::size_t longest_entity = 12;
        const std::size_t end =
            rest.starts_with('&') ? rest.substr(0, longest_entity).find(';') : std::string_view::npos;
        const auto letter = end == std::string_view::npos ? std::nullopt : entity_value(rest.substr(1, end - 1));
        letter ? append_utf8(*letter, text) : text.push_back(rest.front());
        rest.remove_prefix(letter ? end + 1 : 1);
    }
    return text;
}

std::optional<double> XmlScanner::find_number(std::string_view attribute) const {
    const Attribute* const found = find(attribute);
    if (found == nullptr) return std::nullopt;
    // Within the whole text, digits can be read several at a time.
    const auto start = static_cast<std::size_t>(found->value.data() - text_.data());
    const std::size_t end = start + found->value.size();
    TextScanner value(text_, start);
    if (double plain = 0; value.take_plain_number(plain, text_[end]) && value.position() == end) return plain;
    value = TextScanner(found->value);
    const std::optional<double> number = value.find_number();
    if (!number || !value.at_end()) fail(formatted("{} is {}, not a number", attribute, excerpt(found->value)));
    return number;
}

double XmlScanner::number(std::string_view attribute) const {
    const std::optional<double> number = find_number(attribute);
    if (!number) fail(formatted("{} has no attribute \"{}\"", excerpt(name_), attribute));
    return *number;
}

std::vector<double> XmlScanner::numbers(std::string_view attribute) const {
    const Attribute* const found = find(attribute);
    std::vector<double> numbers;
    for (TextScanner list(found != nullptr ? found->value : ""); !list.at_end();) {
        const std::optional<double> number = list.find_number();
        if (!number) fail(formatted("{} is not a list of numbers", attribute));
        numbers.push_back(*number);
    }
    return numbers;
}

void XmlScanner::fail(const std::string& cause) const { TextScanner(text_, position_).fail(cause); }

}  // namespace tondo
