#include "render/option_table.hpp"

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "tondo/error.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

/// Makes a relative path start at `folder`. Other values stay as they are.
template <class T>
void start_at(const fs::path& /*folder*/, T& /*value*/) {}

void start_at(const fs::path& folder, fs::path& path) { path = folder / path; }

template <class... Choices>
void start_at(const fs::path& folder, std::variant<Choices...>& value) {
    std::visit([&](auto& choice) { start_at(folder, choice); }, value);
}

void start_at(const fs::path& folder, TextureFile& texture) { start_at(folder, texture.value); }

template <class T>
void start_at(const fs::path& folder, std::vector<T>& values) {
    for (T& value : values) start_at(folder, value);
}

template <class T>
void start_at(const fs::path& folder, std::optional<T>& value) {
    if (value) start_at(folder, *value);
}

template <class T>
constexpr bool is_list = false;
template <class T>
constexpr bool is_list<std::vector<T>> = true;

template <class Type, Type Options::* member>
constexpr OptionEntry make_entry(std::string_view name, const Declaration& declaration) {
    return {
        .name = name,
        .declaration = declaration,
        .is_boolean = std::is_same_v<Type, bool>,
        .is_list = is_list<Type>,
        .form = [] { return form_of(Type{}); },
        .spell = [](const Options& options) { return spell(options.*member); },
        .parse =
            [](const Setting& setting, Options& options) {
                parse(setting.value, options.*member);
                start_at(setting.folder, options.*member);
            },
        .check_range = [](const Options& options, const Range& range) { check(options.*member, range); },
        .reset = [](Options& options) { options.*member = Options().*member; },
    };
}

constexpr std::array entries{
#define TONDO_OPTION(Type, name, default_value, ...) make_entry<Type, &Options::name>(#name, {__VA_ARGS__}),
#include "tondo/options.def"
#undef TONDO_OPTION
};

std::string flag_of(std::string_view name) {
    std::string flag = "--" + std::string(name);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

bool excludes(const OptionEntry& option, const OptionEntry& other) {
    return std::ranges::count(split(option.declaration.excludes, " "), other.name) > 0;
}

}  // namespace

std::string OptionEntry::flag() const { return flag_of(name); }

bool OptionEntry::contradicts(const OptionEntry& other) const {
    return excludes(*this, other) || excludes(other, *this);
}

void OptionEntry::check(const Options& options) const {
    check_range(options, declaration.range);
    if (!declaration.only.empty()) parse_name(spell(options), declaration.only);
}

void OptionEntry::set(const Setting& setting, Options& options) const {
    if (!declaration.only.empty()) parse_name(setting.value, declaration.only);
    parse(setting, options);
    check(options);
}

std::span<const OptionEntry> option_table() { return entries; }

const OptionEntry& find_option(std::string_view name) {
    const auto* const found = std::ranges::find(entries, name, &OptionEntry::name);
    if (found == entries.end()) throw UsageError(unknown_flag(flag_of(name)));
    return *found;
}

std::string unknown_flag(std::string_view flag) {
    std::vector<std::string> flags(entries.size());
    std::ranges::transform(entries, flags.begin(), &OptionEntry::flag);
    const std::vector<std::string_view> known(flags.begin(), flags.end());
    return unknown_word("option", flag.substr(0, flag.find('=')), known);
}

}  // namespace tondo
