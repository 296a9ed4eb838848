// The built-in functions of GLSL 3.30, chapter 8.

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <numbers>

#include "base/fail.hpp"
#include "glsl/compiler/elementary.hpp"
#include "glsl/compiler/operations.hpp"

namespace tondo::glsl {
namespace {

/// `a + b * factor`
Terms plus_scaled(Terms a, const Terms& b, const Term& factor) {
    for (std::size_t index = 0; index < a.size(); ++index) a[index] = multiply_add(b[index], factor, a[index]);
    return a;
}

Term length(const Terms& vector) { return vector.size() == 1 ? abs(vector[0]) : sqrt(dot(vector, vector)); }

Terms refract(const Terms& incident, const Terms& normal, const Term& ratio) {
    const Term cosine = dot(normal, incident);
    const Term cosine2_inside = 1 - ratio * ratio * (1 - cosine * cosine);
    Terms bent = plus_scaled(scaled(incident, ratio), normal, -(ratio * cosine + sqrt(cosine2_inside)));
    for (Term& term : bent) term = select(cosine2_inside < 0, 0, term);
    return bent;
}

int side_of(const Terms& matrix) { return matrix.size() == 16 ? 4 : matrix.size() == 9 ? 3 : 2; }

Term determinant(const Terms& matrix);

Term cofactor(const Terms& matrix, int column, int row) {
    const int side = side_of(matrix);
    Terms rest;
    for (int index = 0; index < side * side; ++index) {
        if (index / side != column && index % side != row) rest.push_back(matrix[index]);
    }
    return (column + row) % 2 == 0 ? determinant(rest) : -determinant(rest);
}

Term determinant(const Terms& matrix) {
    if (matrix.size() == 1) return matrix[0];
    Term sum = matrix[0] * cofactor(matrix, 0, 0);
    for (int row = 1; row < side_of(matrix); ++row) sum = multiply_add(matrix[row], cofactor(matrix, 0, row), sum);
    return sum;
}

Terms inverse(const Terms& matrix) {
    const int side = side_of(matrix);
    Terms adjugate;
    for (int index = 0; index < side * side; ++index) adjugate.push_back(cofactor(matrix, index % side, index / side));
    return scaled(adjugate, 1 / determinant(matrix));
}

Term smoothstep(const Term& low, const Term& high, const Term& x) {
    const Term t = clamp((x - low) * (1 / (high - low)), 0, 1);
    return t * t * multiply_add(t, -2, 3);
}

Term cosine_from_sine(const Term& x) { return sqrt(max((1 - x) * (1 + x), 0)); }
Term unsigned_min(const Term& a, const Term& b) { return select(unsigned_less(a, b), a, b); }
Term unsigned_max(const Term& a, const Term& b) { return select(unsigned_less(a, b), b, a); }

Term tanh(const Term& x) {
    const Term growth = exp(min(x, 10) * 2);
    return (growth - 1) / (growth + 1);
}

Term call_for_scalars(std::uint32_t function, const Term& x, const Term& y, const Term& z) {
    constexpr double degree = std::numbers::pi / 180;
    switch (function) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven:
            return round(x);
        case GLSLstd450Trunc:
            return intrinsic("llvm.trunc", x);
        case GLSLstd450Floor:
            return floor(x);
        case GLSLstd450Ceil:
            return intrinsic("llvm.ceil", x);
        case GLSLstd450Fract:
            return x - floor(x);
        case GLSLstd450FAbs:
        case GLSLstd450SAbs:
            return abs(x);
        case GLSLstd450FSign:
        case GLSLstd450SSign:
            return select(x > 0, 1, select(x < 0, -1, Term(0).like(x)));
        case GLSLstd450FMin:
        case GLSLstd450SMin:
            return min(x, y);
        case GLSLstd450FMax:
        case GLSLstd450SMax:
            return max(x, y);
        case GLSLstd450FClamp:
        case GLSLstd450SClamp:
            return clamp(x, y, z);
        case GLSLstd450UMin:
            return unsigned_min(x, y);
        case GLSLstd450UMax:
            return unsigned_max(x, y);
        case GLSLstd450UClamp:
            return unsigned_min(unsigned_max(x, y), z);
        // This form gives either end exactly.
        case GLSLstd450FMix:
            return multiply_add(y, z, multiply_add(-x, z, x));
        case GLSLstd450Step:
            return select(y < x, 0, 1);
        case GLSLstd450SmoothStep:
            return smoothstep(x, y, z);
        case GLSLstd450Fma:
            return multiply_add(x, y, z);

        case GLSLstd450Radians:
            return x * degree;
        case GLSLstd450Degrees:
            return x * (1 / degree);
        case GLSLstd450Sin:
            return sin(x);
        case GLSLstd450Cos:
            return cos(x);
        case GLSLstd450Tan:
            return sin(x) / cos(x);
        case GLSLstd450Asin:
            return atan2(x, cosine_from_sine(x));
        case GLSLstd450Acos:
            return atan2(cosine_from_sine(x), x);
        case GLSLstd450Atan:
            return atan2(x, Term(1).like(x));
        case GLSLstd450Atan2:
            return atan2(x, y);
        case GLSLstd450Sinh:
            return (exp(x) - exp(-x)) * 0.5;
        case GLSLstd450Cosh:
            return (exp(x) + exp(-x)) * 0.5;
        case GLSLstd450Tanh:
            return tanh(x);
        case GLSLstd450Asinh:
            return select(x < 0, -1, 1) * log(abs(x) + sqrt(x * x + 1));
        case GLSLstd450Acosh:
            return log(x + sqrt(x * x - 1));
        case GLSLstd450Atanh:
            return log((1 + x) / (1 - x)) * 0.5;

        case GLSLstd450Pow:
            return pow(x, y);
        case GLSLstd450Exp:
            return exp(x);
        case GLSLstd450Log:
            return log(x);
        case GLSLstd450Exp2:
            return exp2(x);
        case GLSLstd450Log2:
            return log2(x);
        case GLSLstd450Sqrt:
            return sqrt(x);
        case GLSLstd450InverseSqrt:
            return 1 / sqrt(x);
        default:
            fail("this function is not in GLSL 330");
    }
}

/// The fractions, and then the whole parts.
Terms split_fractions(const Terms& vector) {
    Terms parts = vector;
    for (std::size_t index = 0; index < vector.size(); ++index) {
        parts.push_back(intrinsic("llvm.trunc", vector[index]));
        parts[index] = vector[index] - parts.back();
    }
    return parts;
}

}  // namespace

Terms call_builtin(std::uint32_t function, Operands operands) {
    const Terms& a = operands.front().terms;
    const Terms& b = operands[std::min<std::size_t>(1, operands.size() - 1)].terms;
    const Terms& c = operands.back().terms;
    switch (function) {
        case GLSLstd450Length:
            return {length(a)};
        case GLSLstd450Distance:
            return {length(plus_scaled(a, b, -1))};
        case GLSLstd450Normalize:
            return scaled(a, 1 / length(a));
        case GLSLstd450Cross:
            return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
        case GLSLstd450FaceForward:
            return scaled(a, select(dot(c, b) < 0, 1, -1));
        case GLSLstd450Reflect:
            return plus_scaled(a, b, dot(a, b) * -2);
        case GLSLstd450Refract:
            return refract(a, b, c[0]);
        case GLSLstd450Determinant:
            return {determinant(a)};
        case GLSLstd450MatrixInverse:
            return inverse(a);
        case GLSLstd450ModfStruct:
            return split_fractions(a);
        default:
            return each(operands, [&](const Term& x, const Term& y, const Term& z) {
                return call_for_scalars(function, x, y, z);
            });
    }
}

}  // namespace tondo::glsl
