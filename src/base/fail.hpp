#pragma once

#include <format>
#include <utility>

#include "tondo/error.hpp"

namespace tondo {

/// `std::vformat`, compiled once: it takes seconds in each file that uses it.
std::string format_arguments(std::string_view pattern, std::format_args arguments);

template <class... Arguments>
std::string formatted(std::format_string<Arguments...> pattern, Arguments&&... arguments) {
    return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

/// Throws an `Error`, or the given kind of one, with a formatted message.
template <class Kind = Error, class... Arguments>
[[noreturn]] void fail(std::format_string<Arguments...> message, Arguments&&... arguments) {
    throw Kind(formatted(message, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, and puts "`place`: " before the message of any `Error`, or the given kind of one, that it throws.
template <class Kind = Error, class Work>
decltype(auto) within(std::string_view place, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Kind& error) {
        fail<Kind>("{}: {}", place, error.what());
    }
}

}  // namespace tondo
