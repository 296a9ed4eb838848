#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace tondo {

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
    return (value + step - 1) / step * step;
}

/// The same for both orders.
constexpr std::uint64_t pair_key(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{std::min(a, b)} << 32U | std::max(a, b);
}

}  // namespace tondo
