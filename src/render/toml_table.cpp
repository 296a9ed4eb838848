#include "render/toml_table.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/unicode.hpp"
#include "render/option_table.hpp"

namespace tondo {
namespace {

std::string spell_scalar(const toml::node& node) {
    if (const auto* const text = node.as_string()) return text->get();
    if (const auto* const integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* const number = node.as_floating_point()) return spell(number->get());
    if (node.is_boolean()) fail("true and false do not belong here");
    fail("{} does not belong here", node.is_table()   ? "a table"
                                    : node.is_array() ? "a list in a list"
                                                      : "a date or time");
}

std::string spell_node(const toml::node& node) {
    const toml::array* const list = node.as_array();
    if (list == nullptr) return spell_scalar(node);
    std::string text;
    for (const toml::node& element : *list) text += (&element == &list->front() ? "" : ",") + spell_scalar(element);
    return text;
}

}  // namespace

struct TomlTable::Source {
    std::shared_ptr<const toml::table> root;
    const toml::table* table;

    TomlTable child(const toml::table& inner) const { return TomlTable(std::make_shared<Source>(root, &inner)); }
};

TomlTable TomlTable::open(const std::filesystem::path& path) {
    const SharedBytes file = as_utf8(read_file(path));
    try {
        const auto root = std::make_shared<const toml::table>(toml::parse(as_text(file.bytes), path.string()));
        return TomlTable(std::make_shared<Source>(root, root.get()));
    } catch (const toml::parse_error& error) {
        fail("{}:{}: {}", path.string(), error.source().begin.line, error.description());
    }
}

std::vector<double> TomlTable::numbers(std::string_view key, std::size_t count, double fallback, const Range& range) {
    auto values = get<std::vector<double>>(key, {fallback}, range);
    if (values.size() == 1) values.resize(count, values.front());
    if (values.size() != count) refuse(key, formatted("expected one number or {}, not {}", count, values.size()));
    return values;
}

std::optional<std::string> TomlTable::spell(std::string_view key, bool is_boolean, bool must_be_text) {
    known_.push_back(key);
    const toml::node* const node = source_->table->get(key);
    if (node == nullptr) return std::nullopt;
    if (must_be_text && !node->is_string()) refuse(key, "expected text in quotes");
    if (is_boolean && !node->is_string()) {
        if (!node->is_boolean()) refuse(key, "expected true or false");
        return tondo::spell(node->as_boolean()->get());
    }
    std::string text;
    blaming(key, [&] { text = spell_node(*node); });
    return text;
}

bool TomlTable::holds_table(std::string_view key) const { return (*source_->table)[key].is_table(); }

std::optional<TomlTable> TomlTable::table(std::string_view key) {
    known_.push_back(key);
    const toml::node* const node = source_->table->get(key);
    if (node == nullptr) return std::nullopt;
    if (!node->is_table()) refuse(key, "expected a table of names and their values");
    return source_->child(*node->as_table());
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) {
    known_.push_back(key);
    const toml::node* const node = source_->table->get(key);
    if (node == nullptr) return {};
    const toml::array* const list = node->as_array();
    if (list == nullptr || !(list->empty() || list->is_array_of_tables())) {
        refuse(key, formatted("expected tables that each start with [[{}]]", key));
    }
    std::vector<TomlTable> children;
    for (const toml::node& element : *list) children.push_back(source_->child(*element.as_table()));
    return children;
}

std::vector<std::string> TomlTable::keys() const {
    std::vector<std::string> names;
    for (const auto& [key, value] : *source_->table) names.emplace_back(key.str());
    return names;
}

void TomlTable::finish() const {
    for (const std::string& key : keys()) {
        if (std::ranges::count(known_, key) > 0) continue;
        // Which keys are known may depend on the missing one, so only a slip for that one is sure to be wrong.
        if (!missing_.empty() && nearest_word(key, known_) != missing_) continue;
        const bool is_option = std::ranges::count(option_table(), key, &OptionEntry::name) > 0;
        fail("{}: {}{}", place(key), unknown_word("key", key, known_),
             is_option ? " Options go at the top of the file, before the first table." : "");
    }
    if (!missing_.empty()) fail("{}: the key '{}' is missing", place(), missing_);
}

std::string TomlTable::place(std::string_view key) const {
    const auto found = source_->table->find(key);
    const toml::source_region& region =
        found == source_->table->end() ? source_->table->source() : found->first.source();
    return formatted("{}:{}", *source_->root->source().path, region.begin.line);
}

void TomlTable::refuse(std::string_view key, std::string_view cause) const {
    fail("{}: {}: {}", place(key), key, cause);
}

}  // namespace tondo
