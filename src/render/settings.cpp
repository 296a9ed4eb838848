#include "tondo/settings.hpp"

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

}  // namespace tondo
