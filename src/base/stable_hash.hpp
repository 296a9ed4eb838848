#pragma once

#include <cstdint>
#include <string_view>

namespace tondo {

/// The same on every machine and in every release, so stored results may depend on it. It is FNV-1a, followed by
/// SplitMix64's finaliser so that the low bits are as good as the high ones.
constexpr std::uint64_t stable_hash(std::string_view text) {
    std::uint64_t state = 0xCBF29CE484222325;
    for (const char letter : text) state = (state ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB;
    return state ^ (state >> 31);
}

}  // namespace tondo
