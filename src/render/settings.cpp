#include "tondo/settings.hpp"

#include <algorithm>

#include "render/option_table.hpp"

namespace tondo {

std::vector<Setting> settings_of(const Options& options) {
    const Options defaults;
    std::vector<Setting> settings;
    for (const OptionEntry& option : option_table()) {
        if (std::string value = option.spell(options); value != option.spell(defaults))
            settings.push_back({std::string(option.name), std::move(value)});
    }
    return settings;
}

Options options_named(std::span<const Setting> settings, std::initializer_list<std::string_view> names) {
    std::vector<Setting> named;
    std::ranges::copy_if(settings, std::back_inserter(named), [&](const Setting& setting) {
        return std::ranges::count(names, find_option(setting.name).name) > 0;
    });
    Options options;
    configure(options, named);
    return options;
}

}  // namespace tondo
