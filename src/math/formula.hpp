#pragma once

// Arithmetic that users write, as a tape of steps that runs on any kind of number of math/calculus.hpp.

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "math/calculus.hpp"

namespace tondo {

/// One operation on slots. The first three slots start as the variables.
struct FormulaStep {
    static constexpr int slot_count = 64;
    enum class Operation : std::uint8_t {
        constant,
        offset,
        scale,
        raise,
        add,
        subtract,
        multiply,
        least,
        greatest,
        angle,
        square,
        reciprocal,
        magnitude,
        root,
        exp,
        log,
        sine,
        cosine,
        floor
    };

    Operation operation;
    std::uint8_t result, first, second;
    double constant;  ///< Of the first four operations.

    template <class Number>
    TONDO_KERNEL Number apply(const Number& a, const Number& b) const {
        // clang-format off
        switch (operation) {
            case Operation::constant: break;
            case Operation::offset: return a + calculus::constant<Number>(constant);
            case Operation::scale: return calculus::scaled(a, constant);
            case Operation::raise: return calculus::raised(a, constant);
            case Operation::add: return a + b;
            case Operation::subtract: return a - b;
            case Operation::multiply: return a * b;
            case Operation::least: return calculus::least(a, b);
            case Operation::greatest: return calculus::greatest(a, b);
            case Operation::angle: return calculus::angle_of(a, b);
            case Operation::square: return calculus::squared(a);
            case Operation::reciprocal: return calculus::one_over(a);
            case Operation::magnitude: return calculus::magnitude(a);
            case Operation::root: return calculus::root(a);
            case Operation::exp: return calculus::exp_of(a);
            case Operation::log: return calculus::log_of(a);
            case Operation::sine: return calculus::sine(a);
            case Operation::cosine: return calculus::cosine(a);
            case Operation::floor: return calculus::floor_of(a);
        }
        // clang-format on
        return calculus::constant<Number>(constant);
    }
};

/// Its value is the result of the last step, and it has at least one.
using Formula = std::vector<FormulaStep>;

/// `variables` has one letter for each, up to three: "xyz". Throws `Error`, which gives the place in the text.
Formula parse_formula(std::string_view text, std::string_view variables);

/// `Number` is `double`, a lane type, an `Interval` of one, or a `Dual` of any of those.
template <class Number>
[[gnu::noinline]] Number evaluate(std::span<const FormulaStep> formula, const Vec3<Number>& variables) {
    std::array<Number, FormulaStep::slot_count> slots;
    slots[0] = variables.x, slots[1] = variables.y, slots[2] = variables.z;
    for (const FormulaStep& step : formula) slots[step.result] = step.apply(slots[step.first], slots[step.second]);
    return slots[formula.back().result];
}

/// The value at a point, or over a box, with its gradient.
template <class Number>
Dual<Number, Vec3<Number>> evaluate_gradient(std::span<const FormulaStep> formula, const Vec3<Number>& at) {
    const auto zero = calculus::constant<Number>(0);
    const auto one = calculus::constant<Number>(1);
    return evaluate<Dual<Number, Vec3<Number>>>(
        formula, {{at.x, {one, zero, zero}}, {at.y, {zero, one, zero}}, {at.z, {zero, zero, one}}});
}

/// The value at a point, or over a box, with its derivative along `direction`.
template <class Number>
Dual<Number> evaluate_along(std::span<const FormulaStep> formula, const Vec3<Number>& at,
                            const Vec3<Number>& direction) {
    return evaluate<Dual<Number>>(formula, {{at.x, direction.x}, {at.y, direction.y}, {at.z, direction.z}});
}

}  // namespace tondo
