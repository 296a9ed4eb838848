#include "glsl/compiler/elementary.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace tondo::glsl {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

constexpr int mantissa_bits = 23;
constexpr int exponent_bias = 127;

/// The sum of `coefficient(k)` times x to the k, for k below `count`.
template <class Coefficient>
Term series(const Term& x, int count, const Coefficient& coefficient) {
    Term sum = coefficient(count - 1);
    for (int power = count - 2; power >= 0; --power) sum = multiply_add(x, sum, coefficient(power));
    return sum;
}

double factorial(int n) { return std::tgamma(n + 1); }
double alternating(int n) { return n % 2 == 0 ? 1 : -1; }

/// sin(x + shift * pi). Pi is taken off in parts whose products are exact (Cody and Waite 1980).
Term shifted_sine(const Term& x, double shift) {
    constexpr double coarse = 201.0 / 64;
    constexpr double middle = 2029.0 / (1 << 21);
    const Term half_turns = round(multiply_add(x, 1 / pi, shift));
    const Term steps = half_turns - shift;
    const Term angle =
        multiply_add(steps, coarse + middle - pi, multiply_add(steps, -middle, multiply_add(steps, -coarse, x)));
    const Term sine = angle * series(angle * angle, 6, [](int k) { return alternating(k) / factorial(2 * k + 1); });
    return clamp(real_from_bits(bits_of(sine) ^ to_integer(half_turns) << 31), -1, 1);
}

}  // namespace

Term sin(const Term& x) { return shifted_sine(x, 0); }
Term cos(const Term& x) { return shifted_sine(x, 0.5); }

Term atan2(const Term& y, const Term& x) {
    const Term small = min(abs(x), abs(y));
    const Term large = max(max(abs(x), abs(y)), std::numeric_limits<float>::min());
    // Beyond a sixteenth of a turn, measure from the diagonal.
    const Term is_far = small > large * (std::numbers::sqrt2 - 1);
    const Term ratio = select(is_far, small - large, small) / select(is_far, small + large, large);
    const Term factor = series(ratio * ratio, 8, [](int k) { return alternating(k) / (2 * k + 1); });
    const Term in_octant = multiply_add(ratio, factor, select(is_far, pi / 4, 0));
    const Term in_quadrant = select(abs(y) > abs(x), pi / 2 - in_octant, in_octant);
    const Term in_half = select(x < 0, pi - in_quadrant, in_quadrant);
    return select(y < 0, -in_half, in_half);
}

Term exp2(const Term& x) {
    const Term bounded = clamp(x, -exponent_bias, exponent_bias + 1);
    const Term whole = round(bounded);
    const Term scale = real_from_bits((to_integer(whole) + exponent_bias) << mantissa_bits);
    return scale * series(bounded - whole, 7, [](int k) { return std::pow(ln2, k) / factorial(k); });
}

Term exp(const Term& x) { return exp2(x * (1 / ln2)); }

Term log2(const Term& x) {
    // The mantissa is brought to between the root of a half and the root of two.
    constexpr auto lowest = std::bit_cast<std::int32_t>(std::numbers::sqrt2_v<float> / 2);
    const Term bits = bits_of(abs(x));
    const Term exponent = (bits - lowest) >> mantissa_bits;
    const Term mantissa = real_from_bits(bits - (exponent << mantissa_bits));
    const Term ratio = (mantissa - 1) / (mantissa + 1);
    const Term factor = series(ratio * ratio, 4, [](int k) { return 2 / ln2 / (2 * k + 1); });
    return select(equal(x, 0), -std::numeric_limits<double>::infinity(),
                  multiply_add(ratio, factor, to_real(exponent)));
}

Term log(const Term& x) { return log2(x) * ln2; }

Term pow(const Term& x, const Term& y) {
    const double power = y.known().value_or(0);
    if (power == 0.5) return sqrt(abs(x));
    if (power < 1 || power > 256 || power != std::floor(power)) return exp2(y * log2(x));
    // Tiny numbers are slow to multiply, so a base whose power would be one counts as zero.
    const Term base = power > 4 ? select(abs(x) < std::exp2(-120 / power), 0, x) : x;
    const auto whole = static_cast<unsigned>(power);
    Term product = base;
    for (unsigned bit = std::bit_floor(whole) / 2; bit != 0; bit /= 2) {
        product = (whole & bit) != 0 ? product * product * base : product * product;
    }
    return product;
}

}  // namespace tondo::glsl
