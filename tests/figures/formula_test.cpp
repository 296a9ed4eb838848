#include "math/formula.hpp"

#include <random>

#include "support/scratch.hpp"
#include "tondo/transform.hpp"

namespace tondo::test {
namespace {

double value_of(std::string_view text, const Vec3d& at = {}) { return evaluate(parse_formula(text, "xyz"), at); }

constexpr std::array formulas_of_every_operation{
    "x * y - z / (1.5 + x^2)",     "sin(3 * x) * cos(y + z)",     "max(abs(x), y) - min(y, z, 0.2)",
    "exp(x - y) + log(z^2 + 0.1)", "sqrt(x) + abs(y)^2.5 + z^-2", "atan2(y, x) + tanh(z)",
    "mod(x, 0.7) * y^3",           "smin(x, y, 0.5) + tan(z)",    "asin(x / 3) + (y^2 + 1)^z"};

TEST(Formula, FollowsTheRulesOfArithmetic) {
    EXPECT_EQ(value_of("1 + 2 * 3 - 8 / 4 / 2"), 6);
    EXPECT_EQ(value_of("-x^2", {3, 0, 0}), -9);
    EXPECT_EQ(value_of("2^3**2"), 512);
    EXPECT_EQ(value_of("2 - x - y", {5, 7, 0}), -10);
    EXPECT_EQ(value_of("x^3 * 2^-1", {-2, 0, 0}), -4);
    EXPECT_EQ(value_of("r = length(x, y); r = r + 1; r * z", {3, 4, 2}), 12);
    EXPECT_EQ(value_of("z", {1, 2, 3}), 3);
    EXPECT_EQ(value_of("mod(x, 3) + sign(y) + clamp(z, 0, 1) + mix(2, 4, 0.25)", {-1, -5, 7}), 4.5);
    EXPECT_NEAR(value_of("acos(x) + atan(y) + sinh(z) * cosh(z)", {0.3, 2, 0.4}),
                std::acos(0.3) + std::atan(2.0) + std::sinh(0.4) * std::cosh(0.4), 1e-14);
}

TEST(Formula, FoldsConstantsAndSharesEqualParts) {
    EXPECT_EQ(parse_formula("sin(pi / 6) * sqrt(16) + e", "").size(), 1);
    EXPECT_EQ(parse_formula("sin(x + y) * sin(y + x)", "xyz").size(), 3);
}

TEST(Formula, SaysWhereItIsWrong) {
    const auto parsing = [](const std::string& text) { return [text] { parse_formula(text, "uv"); }; };
    EXPECT_THAT(parsing("u + * v"), fails_with("at character 5: expected a number"));
    EXPECT_THAT(parsing("2u"), fails_with("at character 2: expected an operator"));
    EXPECT_THAT(parsing("sin(u"), fails_with("expected ')'"));
    EXPECT_THAT(parsing("u+x"), fails_with("at character 3: unknown name 'x'"));
    EXPECT_THAT(parsing("sine(u)"), fails_with("unknown function 'sine'"));
    EXPECT_THAT(parsing("atan2(u)"), fails_with("atan2 does not take 1 argument"));
    EXPECT_THAT(parsing("u / (1 - 1)"), fails_with("divides by zero"));
    EXPECT_THAT(parsing("1e999"), fails_with("out of range"));
    EXPECT_THAT(parsing(""), fails_with("expected a number"));
    EXPECT_THAT(parsing(std::string(5000, '(')), fails_with("nested"));
    EXPECT_THAT(parsing(std::string(5000, '-')), fails_with("nested"));
    std::string sum = "u";
    for (int term = 0; term < 5000; ++term) sum += "+v";
    EXPECT_THAT(parsing(sum), fails_with("operations"));
}

TEST(Formula, DerivativesAreThoseOfDifferences) {
    const Vec3d at{0.31, -0.83, 0.57};
    for (const char* const text : formulas_of_every_operation) {
        const Formula formula = parse_formula(text, "xyz");
        const Vec3d gradient = evaluate_gradient(formula, at).slope;
        for (int axis = 0; axis < 3; ++axis) {
            const Vec3d step = direction_of(static_cast<Axis>(axis)) * 1e-6;
            EXPECT_NEAR(gradient[axis], (evaluate(formula, at + step) - evaluate(formula, at - step)) / 2e-6, 1e-6)
                << text;
        }
    }
}

TEST(Formula, IntervalsHoldEveryValueAndEverySlopeBetweenTwoPoints) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-2, 2);
    for (const char* const text : formulas_of_every_operation) {
        const Formula formula = parse_formula(text, "xyz");
        for (int trial = 0; trial < 300; ++trial) {
            const Vec3f from{any(random), any(random), any(random)};
            const Vec3f to = from + Vec3f{any(random), any(random), any(random)} * (trial % 2 == 0 ? 1.F : 0.05F);
            Vec3<Interval<Floats>> box{};
            Vec3<Interval<Floats>> direction{};
            for (int axis = 0; axis < 3; ++axis) {
                box[axis] = Interval<Floats>::between(from[axis], to[axis]);
                direction[axis] = Interval<Floats>(to[axis] - from[axis]);
            }
            const auto [values, slopes] = evaluate_along(formula, box, direction);
            const auto holds = [](const Interval<Floats>& range, double value) {
                const double slack = 1e-4 * (1 + std::abs(value));
                return range.low.get(0) <= value + slack && value - slack <= range.high.get(0);
            };
            const auto at = [&](float share) { return evaluate(formula, convert<double>(mix(from, to, share))); };
            for (const float share : {0.F, 0.3F, 0.6F, 1.F}) ASSERT_TRUE(holds(values, at(share))) << text << trial;
            ASSERT_TRUE(holds(slopes, at(1) - at(0))) << text << trial;
        }
    }
}

TEST(Formula, ASquareIsNeverNegativeAndARootIsNeverUndefined) {
    const Interval<float> around_zero(-1, 2);
    const auto range =
        evaluate<Interval<float>>(parse_formula("x * x", "xyz"), {around_zero, around_zero, around_zero});
    EXPECT_EQ(range.low, 0);
    EXPECT_EQ(range.high, 4);
    EXPECT_EQ(value_of("sqrt(x)", {-1, 0, 0}), 0);
    EXPECT_EQ(value_of("y * (1 / x + log(x))"), 0);
}

}  // namespace
}  // namespace tondo::test
