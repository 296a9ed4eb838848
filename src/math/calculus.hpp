#pragma once

// The functions that formulas are made of, for three kinds of number: plain ones (`double` or a lane type), intervals
// of them (Moore 1966), and dual numbers over either, which carry derivatives. Each function is defined everywhere, so
// that none makes a NaN of a number. Intervals are not rounded outwards: they hold to within rounding.

#include "math/twins.hpp"

namespace tondo {
namespace calculus {

template <class T>
concept Plain = Lane<T> || std::same_as<T, double>;

/// Stands for infinity, which would give NaN when multiplied by 0.
inline constexpr float unbounded = 1e30F;

/// `value` as any kind of number.
template <class Number>
TONDO_KERNEL Number constant(double value) {
    if constexpr (Lane<Number>) {
        return Number(static_cast<float>(value));
    } else {
        return Number(value);
    }
}

// Plain numbers.

template <Plain T, class Condition>
TONDO_KERNEL T choose(Condition condition, const T& yes, const Like<T>& no) {
    if constexpr (Lane<T>) {
        return select(condition, yes, no);
    } else {
        return condition ? yes : no;
    }
}
template <Plain T>
TONDO_KERNEL T least(const T& a, const Like<T>& b) {
    if constexpr (Lane<T>) {
        return min(a, b);
    } else {
        return b < a ? b : a;
    }
}
template <Plain T>
TONDO_KERNEL T greatest(const T& a, const Like<T>& b) {
    if constexpr (Lane<T>) {
        return max(a, b);
    } else {
        return a < b ? b : a;
    }
}
template <Plain T>
TONDO_KERNEL T bounded(const T& x) {
    return least(greatest(T(-unbounded), x), T(unbounded));
}
template <Plain T>
TONDO_KERNEL T scaled(const T& x, double factor) {
    return x * constant<T>(factor);
}
template <Plain T>
TONDO_KERNEL T squared(const T& x) {
    return x * x;
}
/// Under the name `reciprocal`, lanes would find xsimd's, which is approximate.
template <Plain T>
TONDO_KERNEL T one_over(const T& x) {
    return bounded(T(1) / x);
}
template <Plain T>
TONDO_KERNEL T magnitude(const T& x) {
    return abs(x);
}
template <Plain T>
TONDO_KERNEL T root(const T& x) {
    return sqrt(greatest(T(0), x));
}
template <Plain T>
TONDO_KERNEL T exp_of(const T& x) {
    return bounded(exp2(scaled(x, std::numbers::log2e)));
}
template <Plain T>
TONDO_KERNEL T log_of(const T& x) {
    return scaled(log2(greatest(T(1 / unbounded), x)), std::numbers::ln2);
}
template <Plain T>
TONDO_KERNEL T sine(const T& x) {
    return sin(x);
}
template <Plain T>
TONDO_KERNEL T cosine(const T& x) {
    return cos(x);
}
template <Plain T>
TONDO_KERNEL T angle_of(const T& y, const T& x) {
    return atan2(y, choose(x == T(0) && y == T(0), T(1), x));
}
template <Plain T>
TONDO_KERNEL T floor_of(const T& x) {
    return floor(x);
}
/// `first` where `a < b`, else `second`.
template <Plain T>
TONDO_KERNEL T where_less(const T& a, const T& b, const T& first, const T& second) {
    return choose(a < b, first, second);
}
/// What a jump of `floor_of` or `angle_of` adds to the slope: nothing, at a single point.
template <Plain T>
TONDO_KERNEL T jump_of(const T& /*result*/, float /*least_jump*/) {
    return T(0);
}

// Intervals.

/// Holds every value that a function takes on a range of arguments, and often more.
template <Plain T>
struct Interval {
    T low, high;

    Interval() = default;
    TONDO_KERNEL Interval(const T& from, const T& to) : low(from), high(to) {}
    TONDO_KERNEL explicit Interval(double value) : low(constant<T>(value)), high(low) {}

    /// From either end to the other.
    TONDO_KERNEL static Interval between(const T& a, const T& b) { return {least(a, b), greatest(a, b)}; }
    TONDO_KERNEL auto holds_zero() const { return !(low > T(0) || high < T(0)); }

    TONDO_ALWAYS_INLINE friend Interval operator+(const Interval& a, const Interval& b) {
        return {a.low + b.low, a.high + b.high};
    }
    TONDO_ALWAYS_INLINE friend Interval operator-(const Interval& a, const Interval& b) {
        return {a.low - b.high, a.high - b.low};
    }
    TONDO_ALWAYS_INLINE friend Interval operator*(const Interval& a, const Interval& b) {
        const Interval first = between(a.low * b.low, a.low * b.high);
        const Interval second = between(a.high * b.low, a.high * b.high);
        return {bounded(least(first.low, second.low)), bounded(greatest(first.high, second.high))};
    }
};

template <class T, class Condition>
TONDO_KERNEL Interval<T> choose(Condition condition, const Interval<T>& yes, const Like<Interval<T>>& no) {
    return {choose(condition, yes.low, no.low), choose(condition, yes.high, no.high)};
}
template <class T>
TONDO_KERNEL Interval<T> least(const Interval<T>& a, const Interval<T>& b) {
    return {least(a.low, b.low), least(a.high, b.high)};
}
template <class T>
TONDO_KERNEL Interval<T> greatest(const Interval<T>& a, const Interval<T>& b) {
    return {greatest(a.low, b.low), greatest(a.high, b.high)};
}
template <class T>
TONDO_KERNEL Interval<T> scaled(const Interval<T>& x, double factor) {
    return Interval<T>::between(bounded(scaled(x.low, factor)), bounded(scaled(x.high, factor)));
}
template <class T>
TONDO_KERNEL Interval<T> magnitude(const Interval<T>& x) {
    return {greatest(T(0), greatest(x.low, -x.high)), greatest(-x.low, x.high)};
}
template <class T>
TONDO_KERNEL Interval<T> squared(const Interval<T>& x) {
    const Interval<T> size = magnitude(x);
    return {least(squared(size.low), T(unbounded)), least(squared(size.high), T(unbounded))};
}
template <class T>
TONDO_KERNEL Interval<T> one_over(const Interval<T>& x) {
    const auto is_positive = x.low >= T(0) && x.high > T(0);
    return {choose(is_positive || x.high < T(0), one_over(x.high), T(-unbounded)),
            choose(x.holds_zero(), T(unbounded), one_over(x.low))};
}
template <class T>
TONDO_KERNEL Interval<T> root(const Interval<T>& x) {
    return {root(x.low), root(x.high)};
}
template <class T>
Interval<T> exp_of(const Interval<T>& x) {
    return {exp_of(x.low), exp_of(x.high)};
}
template <class T>
Interval<T> log_of(const Interval<T>& x) {
    return {log_of(x.low), log_of(x.high)};
}
/// Of a wave of period 2 pi that has the values `ends` at the ends of `x`, and a crest `crest` turns from 0.
template <class T>
TONDO_KERNEL Interval<T> wave_over(const Interval<T>& x, const Interval<T>& ends, float crest) {
    const Interval<T> turns = scaled(x, std::numbers::inv_pi / 2);
    const auto passes = [&](float phase) { return floor(turns.high - T(phase)) >= turns.low - T(phase); };
    return {choose(passes(crest + 0.5F), T(-1), ends.low), choose(passes(crest), T(1), ends.high)};
}
template <class T>
Interval<T> sine(const Interval<T>& x) {
    return wave_over(x, Interval<T>::between(sine(x.low), sine(x.high)), 0.25F);
}
template <class T>
Interval<T> cosine(const Interval<T>& x) {
    return wave_over(x, Interval<T>::between(cosine(x.low), cosine(x.high)), 0);
}
/// The extremes are at corners of the box, unless it meets the cut along -X.
template <class T>
Interval<T> angle_of(const Interval<T>& y, const Interval<T>& x) {
    const auto first = Interval<T>::between(angle_of(y.low, x.low), angle_of(y.low, x.high));
    const auto second = Interval<T>::between(angle_of(y.high, x.low), angle_of(y.high, x.high));
    const T half_turn = constant<T>(std::numbers::pi);
    return choose(y.holds_zero() && x.low <= T(0), Interval<T>(-half_turn, half_turn),
                  {least(first.low, second.low), greatest(first.high, second.high)});
}
template <class T>
TONDO_KERNEL Interval<T> floor_of(const Interval<T>& x) {
    return {floor(x.low), floor(x.high)};
}
template <class T>
TONDO_KERNEL Interval<T> where_less(const Interval<T>& a, const Interval<T>& b, const Interval<T>& first,
                                    const Interval<T>& second) {
    const Interval<T> either{least(first.low, second.low), greatest(first.high, second.high)};
    return choose(a.high < b.low, first, choose(a.low >= b.high, second, either));
}
template <class T>
TONDO_KERNEL Interval<T> jump_of(const Interval<T>& result, float least_jump) {
    const T slope = choose(result.high - result.low >= T(least_jump), T(unbounded), T(0));
    return {-slope, slope};
}

// Dual numbers.

/// A value and its derivative. `Slope` is `Number` for one direction, or `Vec3<Number>` for a gradient.
template <class Number, class Slope = Number>
struct Dual {
    Number value;
    Slope slope;

    Dual() = default;
    TONDO_KERNEL Dual(const Number& at, const Slope& rate) : value(at), slope(rate) {}
    TONDO_KERNEL explicit Dual(double fixed) : value(constant<Number>(fixed)) {
        const auto zero = constant<Number>(0);
        if constexpr (std::same_as<Slope, Number>) {
            slope = zero;
        } else {
            slope = {zero, zero, zero};
        }
    }

    TONDO_ALWAYS_INLINE friend Dual operator+(const Dual& a, const Dual& b) {
        return {a.value + b.value, a.slope + b.slope};
    }
    TONDO_ALWAYS_INLINE friend Dual operator-(const Dual& a, const Dual& b) {
        return {a.value - b.value, a.slope - b.slope};
    }
    TONDO_ALWAYS_INLINE friend Dual operator*(const Dual& a, const Dual& b) {
        return {a.value * b.value, a.slope * b.value + b.slope * a.value};
    }
};

template <class Number>
TONDO_KERNEL Vec3<Number> scaled(const Vec3<Number>& v, double factor) {
    return {scaled(v.x, factor), scaled(v.y, factor), scaled(v.z, factor)};
}
template <class Number>
TONDO_KERNEL Vec3<Number> where_less(const Number& a, const Number& b, const Vec3<Number>& first,
                                     const Vec3<Number>& second) {
    return {where_less(a, b, first.x, second.x), where_less(a, b, first.y, second.y),
            where_less(a, b, first.z, second.z)};
}
/// `rate` where `x` is positive. Elsewhere roots and logarithms are constant.
template <class Number>
TONDO_KERNEL Number where_positive(const Number& x, const Number& rate) {
    const auto zero = constant<Number>(0);
    return where_less(zero, x, rate, zero);
}

template <class N, class S>
TONDO_KERNEL Dual<N, S> least(const Dual<N, S>& a, const Dual<N, S>& b) {
    return {least(a.value, b.value), where_less(a.value, b.value, a.slope, b.slope)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> greatest(const Dual<N, S>& a, const Dual<N, S>& b) {
    return {greatest(a.value, b.value), where_less(a.value, b.value, b.slope, a.slope)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> scaled(const Dual<N, S>& x, double factor) {
    return {scaled(x.value, factor), scaled(x.slope, factor)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> magnitude(const Dual<N, S>& x) {
    return {magnitude(x.value), where_less(x.value, constant<N>(0), scaled(x.slope, -1), x.slope)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> squared(const Dual<N, S>& x) {
    return {squared(x.value), x.slope * (x.value + x.value)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> one_over(const Dual<N, S>& x) {
    const N result = one_over(x.value);
    return {result, x.slope * result * scaled(result, -1)};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> root(const Dual<N, S>& x) {
    const N result = root(x.value);
    return {result, x.slope * where_positive(x.value, one_over(result + result))};
}
template <class N, class S>
Dual<N, S> exp_of(const Dual<N, S>& x) {
    const N result = exp_of(x.value);
    return {result, x.slope * result};
}
template <class N, class S>
Dual<N, S> log_of(const Dual<N, S>& x) {
    return {log_of(x.value), x.slope * where_positive(x.value, one_over(greatest(constant<N>(0), x.value)))};
}
template <class N, class S>
Dual<N, S> sine(const Dual<N, S>& x) {
    return {sine(x.value), x.slope * cosine(x.value)};
}
template <class N, class S>
Dual<N, S> cosine(const Dual<N, S>& x) {
    return {cosine(x.value), x.slope * scaled(sine(x.value), -1)};
}
template <class N, class S>
Dual<N, S> angle_of(const Dual<N, S>& y, const Dual<N, S>& x) {
    const N result = angle_of(y.value, x.value);
    const N rate = one_over(squared(x.value) + squared(y.value)) + jump_of(result, 6);
    return {result, (y.slope * x.value - x.slope * y.value) * rate};
}
template <class N, class S>
TONDO_KERNEL Dual<N, S> floor_of(const Dual<N, S>& x) {
    const N result = floor_of(x.value);
    return {result, x.slope * jump_of(result, 1)};
}

/// A negative base counts as 0.
template <class Number>
TONDO_KERNEL Number raised(const Number& base, double exponent) {
    return exp_of(scaled(log_of(base), exponent));
}
/// The chain of `exp_of` and `log_of` would bound its slope poorly.
template <class N, class S>
Dual<N, S> raised(const Dual<N, S>& base, double exponent) {
    const N rate = scaled(raised(base.value, exponent - 1), exponent);
    return {raised(base.value, exponent), base.slope * where_positive(base.value, rate)};
}

}  // namespace calculus

using calculus::Dual;
using calculus::Interval;

}  // namespace tondo
