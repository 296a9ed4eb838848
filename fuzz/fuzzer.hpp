#pragma once

// Any input may be refused with an `Error`. Anything else that is thrown is a finding, as is what the sanitizers see.

#include <cstdint>
#include <string>

#include "base/parallel.hpp"
#include "tondo/error.hpp"
#include "tondo/memory.hpp"

namespace tondo::fuzz {

/// What each target defines.
void take_input(const std::string& input);

template <class Work>
void may_refuse(const Work& work) {
    try {
        work();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

/// In memory of exactly their size, so that a read beyond them is seen.
inline SharedBytes bytes_of(const std::string& text) {
    const auto copy = std::make_shared<const std::vector<std::uint8_t>>(text.begin(), text.end());
    return {copy, *copy};
}

}  // namespace tondo::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    tondo::with_threads(1, [&] { tondo::fuzz::may_refuse([&] { tondo::fuzz::take_input({data, data + size}); }); });
    return 0;
}
