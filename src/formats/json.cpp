#include "formats/json.hpp"

#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/fail.hpp"

namespace tondo {

namespace dom = simdjson::dom;
namespace ondemand = simdjson::ondemand;

struct JsonTree {
    dom::document document;
};

namespace {

/// Reads all of `value`, and throws at its first fault. Faults below `levels` go unseen.
void walk(ondemand::value value, int levels) {
    if (levels == 0) return;
    switch (value.type()) {
        case ondemand::json_type::object:
            for (ondemand::field member : value.get_object()) walk(member.value(), levels - 1);
            break;
        case ondemand::json_type::array:
            for (ondemand::value element : value.get_array()) walk(element, levels - 1);
            break;
        case ondemand::json_type::string:
            std::ignore = value.get_string().value();
            break;
        case ondemand::json_type::boolean:
            std::ignore = value.get_bool().value();
            break;
        default:
            if (!value.is_null()) std::ignore = value.get_double().value();
    }
}

/// "line 7: ", or nothing for a fault that has no one place. Only the on-demand parser can tell where it stopped.
std::string place_of_syntax_error(std::string_view text) {
    const simdjson::padded_string padded(text);
    ondemand::parser parser;
    ondemand::document document;
    ondemand::value root;
    if (parser.iterate(padded).get(document) || document.get_value().get(root)) return {};
    try {
        walk(root, 64);
    } catch (const simdjson::simdjson_error&) {
        const char* stop = nullptr;
        if (document.current_location().get(stop)) return {};
        return formatted("line {}: ", 1 + std::count(padded.data(), stop, '\n'));
    }
    return {};
}

}  // namespace

JsonDocument::JsonDocument(std::string_view text, int nesting) : tree_(std::make_shared<JsonTree>()) {
    if (text.empty()) fail("not valid JSON: there is no text");
    dom::parser parser;
    parser.number_as_string(true);  // only integers beyond 64 bits, such as ids in `extras`
    if (parser.allocate(text.size(), static_cast<std::size_t>(nesting) + 1) == simdjson::MEMALLOC)
        throw std::bad_alloc();
    if (const auto problem = parser.parse_into_document(tree_->document, text.data(), text.size()).error()) {
        if (problem == simdjson::DEPTH_ERROR) fail("its JSON nests more than {} deep (--max-nesting)", nesting);
        const std::string_view cause = simdjson::error_message(problem);  // "CODE: sentence"
        fail("{}not valid JSON: {}", place_of_syntax_error(text), cause.substr(cause.find(' ') + 1));
    }
}

Json JsonDocument::root() const { return {tree_.get(), std::bit_cast<Json::Handle>(tree_->document.root())}; }

template <class T>
T Json::as(std::string_view description) const {
    T value{};
    if (std::bit_cast<dom::element>(required().handle_).get(value)) fail("must be {}", description);
    return value;
}

Json Json::required() const {
    if (!*this) fail("is missing");
    return *this;
}

Json Json::operator[](std::string_view key) const {
    if (!*this) return *this;
    dom::element member;
    if (as<dom::object>("an object").at_key(key).get(member) || member.is_null()) return {tree_, handle_, key};
    return {tree_, std::bit_cast<Handle>(member)};
}

std::vector<Json> Json::elements() const {
    std::vector<Json> all;
    if (!*this) return all;
    for (const dom::element element : as<dom::array>("an array"))
        all.push_back({tree_, std::bit_cast<Handle>(element)});
    return all;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
    std::vector<std::pair<std::string_view, Json>> all;
    if (!*this) return all;
    for (const auto [key, value] : as<dom::object>("an object")) {
        all.emplace_back(key, Json(tree_, std::bit_cast<Handle>(value)));
    }
    return all;
}

bool Json::flag_or_false() const { return *this && as<bool>("true or false"); }

std::string_view Json::text() const { return as<std::string_view>("a string"); }

double Json::number() const { return as<double>("a number"); }

std::size_t Json::size() const {
    const double value = number();
    if (value < 0 || value != std::floor(value)) fail("must be a whole number from 0, not {}", value);
    if (value > 0x1p48) fail("{} is too large", value);
    return static_cast<std::size_t>(value);
}

void Json::read_numbers(std::span<double> values) const {
    const std::vector<Json> all = required().elements();
    if (all.size() != values.size()) fail("must have {} numbers, not {}", values.size(), all.size());
    std::ranges::transform(all, values.begin(), &Json::number);
}

std::string Json::path() const {
    // Elements compare by their place in the text, so the way down is the last child that is not after the target.
    const auto target = std::bit_cast<dom::element>(handle_);
    std::string path;
    for (dom::element at = tree_->document.root(); at < target;) {
        const dom::element parent = at;
        if (parent.is_array()) {
            std::size_t passed = 0;
            for (const dom::element child : dom::array(parent)) {
                if (target < child) break;
                at = child;
                ++passed;
            }
            path += formatted("[{}]", passed - 1);
        } else {
            std::string_view name;
            for (const auto [key, child] : dom::object(parent)) {
                if (target < child) break;
                at = child;
                name = key;
            }
            path += '.' + printable(name);
        }
    }
    if (!*this) path += formatted(".{}", absent_key_);
    return path.empty() ? "the document" : path.substr(path.starts_with('.') ? 1 : 0);
}

}  // namespace tondo
