#pragma once

#include <numbers>

namespace tondo {

inline constexpr float pi = std::numbers::pi_v<float>;

constexpr double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
constexpr double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

}  // namespace tondo
