#pragma once

#include <cstdint>
#include <string_view>

namespace tondo {

/// The finaliser of SplitMix64.
constexpr std::uint64_t scrambled(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// The same on every machine and in every release, so stored results may depend on it. It is FNV-1a,
/// scrambled so that the low bits are as good as the high ones.
constexpr std::uint64_t stable_hash(std::string_view text) {
    std::uint64_t state = 0xCBF29CE484222325;
    for (const char letter : text) state = (state ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    return scrambled(state);
}

}  // namespace tondo
