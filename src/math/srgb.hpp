#pragma once

// The exact sRGB transfer curves (IEC 61966-2-1), for tables and single colours. math/color.hpp has the fast ones.

#include <cmath>
#include <vector>

namespace tondo {

inline double exact_linear_from_srgb(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

inline double exact_srgb_from_linear(double linear) {
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

/// The linear value of each code from 0 to `largest`.
inline std::vector<float> linear_from_codes(int largest) {
    std::vector<float> table(largest + 1);
    for (int code = 0; code <= largest; ++code)
        table[code] = static_cast<float>(exact_linear_from_srgb(static_cast<double>(code) / largest));
    return table;
}

}  // namespace tondo
