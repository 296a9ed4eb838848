#include "tondo/options.hpp"

#include "base/fail.hpp"
#include "render/option_table.hpp"

namespace tondo {
namespace {

void check_agree(std::span<const OptionEntry* const> chosen) {
    for (const OptionEntry* const first : chosen) {
        for (const OptionEntry* const second : chosen) {
            if (!first->contradicts(*second)) continue;
            fail<UsageError>("{} and {} contradict each other: give one of them", first->flag(), second->flag());
        }
    }
}

OptionInfo describe(const OptionEntry& option) {
    const Declaration& declared = option.declaration;
    OptionInfo info{
        .name = std::string(option.name),
        .flag = option.flag(),
        .letter = declared.letter,
        .group = std::string(declared.group),
        .value_name = std::string(declared.only.empty() ? declared.value_name : declared.only),
        .default_value = option.spell(Options()),
        .range = declared.range.in_words(),
        .help = std::string(declared.help),
        .is_switch = declared.is_switch,
        .is_list = option.is_list,
    };
    if (info.value_name.empty()) info.value_name = option.form();
    for (const OptionEntry& other : option_table()) {
        if (option.contradicts(other)) info.excludes.emplace_back(other.name);
    }
    return info;
}

}  // namespace

void validate(const Options& options) {
    const Options defaults;
    std::vector<const OptionEntry*> changed;
    for (const OptionEntry& option : option_table()) {
        within<UsageError>(option.flag(), [&] { option.check(options); });
        if (option.spell(options) != option.spell(defaults)) changed.push_back(&option);
    }
    check_agree(changed);
    std::vector<std::string_view> passes = split(names_of(Pass{}), "|");
    for (const LightPathPass& pass : options.lpe) passes.emplace_back(pass.name);
    for (const PassChoice& pass : options.pass) {
        if (std::ranges::count(passes, spell(pass)) == 0)
            fail<UsageError>("--pass: {}", unknown_word("pass", spell(pass), passes));
    }
    if (std::cmp_greater(options.size.area(), options.max_pixels)) {
        fail<UsageError>("--size: {} is more than {} pixels (--max-pixels)", spell(options.size), options.max_pixels);
    }
    if (options.eye && options.target && length(*options.eye - *options.target) == 0) {
        throw UsageError("--eye and --target are the same point");
    }
}

void configure(Options& options, std::span<const Setting> settings) {
    std::vector<const OptionEntry*> chosen;
    for (const Setting& setting : settings) {
        const OptionEntry& option = find_option(setting.name);
        within<UsageError>(option.flag(), [&] { option.set(setting, options); });
        for (const OptionEntry& other : option_table()) {
            if (option.contradicts(other)) other.reset(options);
        }
        chosen.push_back(&option);
    }
    check_agree(chosen);
    validate(options);
}

std::vector<OptionInfo> describe_options() {
    std::vector<OptionInfo> descriptions;
    for (const OptionEntry& option : option_table()) descriptions.push_back(describe(option));
    return descriptions;
}

}  // namespace tondo
