#include "glsl/compiler/operations.hpp"

#include <limits>

#include "base/fail.hpp"

namespace tondo::glsl {
namespace {

/// `a` has as many columns as `b` has rows: `inner`.
Terms matrix_product(const Terms& a, const Terms& b, std::size_t inner) {
    const std::size_t rows = a.size() / inner;
    Terms product;
    for (std::size_t first = 0; first < b.size(); first += inner) {
        for (std::size_t row = 0; row < rows; ++row) {
            Term sum = a[row] * b[first];
            for (std::size_t k = 1; k < inner; ++k) sum = multiply_add(a[k * rows + row], b[first + k], sum);
            product.push_back(sum);
        }
    }
    return product;
}

/// `columns` counts those of the result.
Terms transposed(const Terms& matrix, std::size_t columns) {
    Terms result;
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t index = column; index < matrix.size(); index += columns) result.push_back(matrix[index]);
    }
    return result;
}

Term element_at(const Terms& vector, const Term& index) {
    Term chosen = vector[0];
    for (int place = 1; place < std::ssize(vector); ++place) chosen = select(index >= place, vector[place], chosen);
    return chosen;
}

Term compute_scalar(spv::Op op, const Term& a, const Term& b, const Term& c, Scalar result) {
    const Code& code = a.code();
    switch (op) {
        case spv::OpFNegate:
        case spv::OpSNegate:
            return -a;
        case spv::OpFAdd:
        case spv::OpIAdd:
            return a + b;
        case spv::OpFSub:
        case spv::OpISub:
            return a - b;
        case spv::OpFMul:
        case spv::OpIMul:
        case spv::OpVectorTimesScalar:
        case spv::OpMatrixTimesScalar:
            return a * b;
        case spv::OpFDiv:
        case spv::OpSDiv:
            return a / b;
        case spv::OpUDiv:
            return unsigned_divide(a, b);
        case spv::OpFMod:
            return a - b * floor(a / b);
        // GLSL leaves the sign of a remainder open; this is C's.
        case spv::OpSMod:
        case spv::OpSRem:
            return a - b * (a / b);
        case spv::OpUMod:
            return a - b * unsigned_divide(a, b);

        case spv::OpBitwiseAnd:
        case spv::OpLogicalAnd:
            return a & b;
        case spv::OpBitwiseOr:
        case spv::OpLogicalOr:
            return a | b;
        case spv::OpBitwiseXor:
            return a ^ b;
        case spv::OpNot:
        case spv::OpLogicalNot:
            return ~a;
        case spv::OpShiftLeftLogical:
            return a << b;
        case spv::OpShiftRightArithmetic:
            return a >> b;
        case spv::OpShiftRightLogical:
            return unsigned_shift_right(a, b);

        case spv::OpFOrdEqual:
        case spv::OpIEqual:
        case spv::OpLogicalEqual:
            return equal(a, b);
        case spv::OpFUnordNotEqual:
        case spv::OpINotEqual:
        case spv::OpLogicalNotEqual:
            return ~equal(a, b);
        case spv::OpFOrdLessThan:
        case spv::OpSLessThan:
            return a < b;
        case spv::OpFOrdGreaterThan:
        case spv::OpSGreaterThan:
            return a > b;
        case spv::OpFOrdLessThanEqual:
        case spv::OpSLessThanEqual:
            return a <= b;
        case spv::OpFOrdGreaterThanEqual:
        case spv::OpSGreaterThanEqual:
            return a >= b;
        case spv::OpULessThan:
            return unsigned_less(a, b);
        case spv::OpUGreaterThan:
            return unsigned_less(b, a);
        case spv::OpULessThanEqual:
            return ~unsigned_less(b, a);
        case spv::OpUGreaterThanEqual:
            return ~unsigned_less(a, b);
        case spv::OpIsNan:
            return ~equal(a, a);
        case spv::OpIsInf:
            return equal(abs(a), std::numeric_limits<double>::infinity());
        case spv::OpSelect:
            return select(a, b, c);

        case spv::OpConvertFToS:
            return to_integer(a);
        case spv::OpConvertFToU:
            return select(a < 0, to_integer(a), a.cast(LLVMFPToUI, code.integer));
        case spv::OpConvertSToF:
            return to_real(a);
        case spv::OpConvertUToF:
            return a.cast(LLVMUIToFP, code.real);
        case spv::OpBitcast:
            return result == Scalar::real ? real_from_bits(a) : bits_of(a);
        case spv::OpCopyObject:
        case spv::OpImage:
            return a;

        case spv::OpDPdx:
            return per_x(a);
        case spv::OpDPdy:
            return per_y(a);
        case spv::OpFwidth:
            return abs(per_x(a)) + abs(per_y(a));
        default:
            fail("this is not in GLSL 330 (SPIR-V instruction {})", static_cast<int>(op));
    }
}

}  // namespace

Term dot(const Terms& a, const Terms& b) { return matrix_product(a, b, a.size()).front(); }

Terms scaled(Terms vector, const Term& factor) {
    for (Term& term : vector) term = term * factor;
    return vector;
}

Terms compute(spv::Op op, Operands operands, const Type& result) {
    const Terms& a = operands.front().terms;
    const Terms& b = operands.back().terms;
    Terms terms;
    switch (op) {
        case spv::OpDot:
            return {dot(a, b)};
        case spv::OpVectorTimesMatrix:
            return matrix_product(a, b, a.size());
        case spv::OpMatrixTimesVector:
            return matrix_product(a, b, b.size());
        case spv::OpMatrixTimesMatrix:
            return matrix_product(a, b, b.size() / result.length);
        case spv::OpOuterProduct:
            return matrix_product(a, b, 1);
        case spv::OpTranspose:
            return transposed(a, result.length);
        case spv::OpVectorExtractDynamic:
            return {element_at(a, b[0])};
        case spv::OpVectorInsertDynamic:
            for (int at = 0; at < std::ssize(a); ++at)
                terms.push_back(select(equal(b[0], at), operands[1].terms[0], a[at]));
            return terms;
        case spv::OpCompositeConstruct:
            for (const Operand& part : operands) terms.insert(terms.end(), part.terms.begin(), part.terms.end());
            return terms;
        case spv::OpAny:
        case spv::OpAll:
            terms = {a[0]};
            for (const Term& term : a) terms[0] = op == spv::OpAny ? terms[0] | term : terms[0] & term;
            return terms;
        default:
            return each(operands, [&](const Term& x, const Term& y, const Term& z) {
                return compute_scalar(op, x, y, z, result.scalars.front());
            });
    }
}

}  // namespace tondo::glsl
