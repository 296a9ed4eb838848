#pragma once

#include <span>
#include <string>
#include <string_view>

#include "render/values.hpp"

namespace tondo {

/// What options.def says of an option besides its type, name and default.
struct Declaration {
    std::string_view group;
    std::string_view value_name;  ///< In place of its type's.
    char letter = 0;
    bool is_switch = false;
    Range range;
    std::string_view only;      ///< If there are any, the values allowed, with | between.
    std::string_view excludes;  ///< Options that contradict it, with spaces between. One of each pair says so.
    std::string_view help;
};

/// One member of `Options`, whatever its type.
struct OptionEntry {
    std::string_view name;
    Declaration declaration;
    bool is_boolean;
    bool is_list;
    std::string (*form)();
    std::string (*spell)(const Options&);
    void (*parse)(const Setting&, Options&);
    void (*check_range)(const Options&, const Range&);
    void (*reset)(Options&);

    /// "--sun-intensity"
    std::string flag() const;
    bool contradicts(const OptionEntry& other) const;
    /// These two throw `UsageError` with the cause alone.
    void check(const Options& options) const;
    void set(const Setting& setting, Options& options) const;
};

std::span<const OptionEntry> option_table();

/// Throws `UsageError`, naming the nearest flag, if there is no such option.
const OptionEntry& find_option(std::string_view name);

}  // namespace tondo
