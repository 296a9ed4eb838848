#include "glsl/compiler/term.hpp"

namespace tondo::glsl {
namespace {

std::pair<Term, Term> matched(const Term& a, const Term& b) {
    const Term first = a.like(b);
    return {first, b.like(first)};
}

Term binary(LLVMOpcode for_reals, LLVMOpcode for_integers, const Term& a, const Term& b) {
    const auto [left, right] = matched(a, b);
    const Code& code = left.code();
    LLVMValueRef result =
        LLVMBuildBinOp(code.builder, left.is_real() ? for_reals : for_integers, left.value(), right.value(), "");
    if (code.may_fuse && left.is_real() && LLVMIsAInstruction(result) != nullptr) {
        LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    }
    return {code, result};
}

Term binary(LLVMOpcode operation, const Term& a, const Term& b) { return binary(operation, operation, a, b); }

Term compare(LLVMRealPredicate for_reals, LLVMIntPredicate for_integers, const Term& a, const Term& b) {
    const auto [left, right] = matched(a, b);
    const Code& code = left.code();
    return {code, left.is_real() ? LLVMBuildFCmp(code.builder, for_reals, left.value(), right.value(), "")
                                 : LLVMBuildICmp(code.builder, for_integers, left.value(), right.value(), "")};
}

Term shift(LLVMOpcode operation, const Term& a, const Term& bits) { return binary(operation, a, bits.like(a) & 31); }

/// Doubles divide 32-bit integers exactly, in vectors, and without a trap for zero. The result for zero is arbitrary.
Term divide_integers(const Term& a, const Term& b, bool is_signed) {
    if (b.known() > 0) return binary(is_signed ? LLVMSDiv : LLVMUDiv, a, b);
    const auto [left, right] = matched(a, b);
    const Code& code = left.code();
    const auto widened = [&](const Term& x) {
        return x.cast(is_signed ? LLVMSIToFP : LLVMUIToFP, LLVMDoubleTypeInContext(code.context));
    };
    return binary(LLVMFDiv, widened(left), widened(right)).cast(is_signed ? LLVMFPToSI : LLVMFPToUI, code.integer);
}

}  // namespace

LLVMTypeRef Term::scalar_type() const {
    return is_varying() ? LLVMGetElementType(LLVMTypeOf(value_)) : LLVMTypeOf(value_);
}

std::optional<double> Term::known() const {
    if (is_literal()) return literal_;
    if (is_varying()) return std::nullopt;
    LLVMBool is_inexact = 0;
    if (LLVMIsAConstantFP(value_) != nullptr) return LLVMConstRealGetDouble(value_, &is_inexact);
    if (LLVMIsAConstantInt(value_) != nullptr) return static_cast<double>(LLVMConstIntGetSExtValue(value_));
    return std::nullopt;
}

Term Term::spread() const {
    if (is_varying()) return *this;
    LLVMValueRef blank = LLVMGetPoison(code_->vector_of(scalar_type()));
    LLVMValueRef first = LLVMBuildInsertElement(code_->builder, blank, value_, code_->number(0), "");
    LLVMValueRef zeros = LLVMConstNull(code_->vector_of(code_->integer));
    return {*code_, LLVMBuildShuffleVector(code_->builder, first, blank, zeros, "")};
}

Term Term::like(const Term& other) const {
    Term term = *this;
    if (is_literal()) {
        LLVMTypeRef type = other.scalar_type();
        term = {other.code(), other.is_real() ? LLVMConstReal(type, static_cast<float>(literal_))
                                              : LLVMConstInt(type, static_cast<std::int64_t>(literal_), literal_ < 0)};
    }
    return other.is_varying() ? term.spread() : term;
}

Term Term::cast(LLVMOpcode conversion, LLVMTypeRef scalar) const {
    LLVMTypeRef type = is_varying() ? code_->vector_of(scalar) : scalar;
    LLVMValueRef result = LLVMBuildCast(code_->builder, conversion, value_, type, "");
    // A real that no integer holds would give poison, which passes through any check of an index.
    if (conversion == LLVMFPToSI || conversion == LLVMFPToUI) result = LLVMBuildFreeze(code_->builder, result, "");
    return {*code_, result};
}

Term operator+(const Term& a, const Term& b) { return binary(LLVMFAdd, LLVMAdd, a, b); }
Term operator-(const Term& a, const Term& b) { return binary(LLVMFSub, LLVMSub, a, b); }
Term operator*(const Term& a, const Term& b) { return binary(LLVMFMul, LLVMMul, a, b); }
Term operator/(const Term& a, const Term& b) {
    return (a.is_literal() ? b : a).is_real() ? binary(LLVMFDiv, a, b) : divide_integers(a, b, true);
}
Term operator-(const Term& a) {
    return a.is_real() ? Term(a.code(), LLVMBuildFNeg(a.code().builder, a.value(), "")) : 0 - a;
}
Term operator&(const Term& a, const Term& b) { return binary(LLVMAnd, a, b); }
Term operator|(const Term& a, const Term& b) { return binary(LLVMOr, a, b); }
Term operator^(const Term& a, const Term& b) { return binary(LLVMXor, a, b); }
Term operator~(const Term& a) { return {a.code(), LLVMBuildNot(a.code().builder, a.value(), "")}; }
Term operator<<(const Term& a, const Term& bits) { return shift(LLVMShl, a, bits); }
Term operator>>(const Term& a, const Term& bits) { return shift(LLVMAShr, a, bits); }
Term operator<(const Term& a, const Term& b) { return compare(LLVMRealOLT, LLVMIntSLT, a, b); }
Term operator<=(const Term& a, const Term& b) { return compare(LLVMRealOLE, LLVMIntSLE, a, b); }
Term equal(const Term& a, const Term& b) { return compare(LLVMRealOEQ, LLVMIntEQ, a, b); }

Term unsigned_less(const Term& a, const Term& b) { return compare(LLVMRealOLT, LLVMIntULT, a, b); }
Term unsigned_divide(const Term& a, const Term& b) { return divide_integers(a, b, false); }
Term unsigned_shift_right(const Term& a, const Term& bits) { return shift(LLVMLShr, a, bits); }

Term select(const Term& condition, const Term& yes, const Term& no) {
    const Code& code = condition.code();
    const Term zero(code, LLVMConstNull(code.real));
    const auto [first, second] = matched(yes.is_literal() && no.is_literal() ? yes.like(zero) : yes, no);
    return {code, LLVMBuildSelect(code.builder, condition.value(), first.like(condition).value(),
                                  second.like(condition).value(), "")};
}

Term min(const Term& a, const Term& b) { return a.known() ? select(b < a, b, a) : select(a < b, a, b); }
Term max(const Term& a, const Term& b) { return a.known() ? select(b > a, b, a) : select(a > b, a, b); }

Term multiply_add(const Term& a, const Term& b, const Term& c) {
    const Term first = a.like(b.is_literal() ? c : b).like(c);
    const Code& code = first.code();
    return {code, code.call_intrinsic("llvm.fmuladd", {LLVMTypeOf(first.value())},
                                      {first.value(), b.like(first).value(), c.like(first).value()})};
}

Term intrinsic(std::string_view name, const Term& x) {
    return {x.code(), x.code().call_intrinsic(name, {LLVMTypeOf(x.value())}, {x.value()})};
}

Term from_lane(const Term& x, int set, int clear) {
    if (!x.is_varying()) return x;
    const Code& code = x.code();
    return {code, LLVMBuildShuffleVector(code.builder, x.value(), x.value(), code.lane_numbers(set, clear), "")};
}

Term lane_bits(const Term& mask) {
    const Code& code = mask.code();
    LLVMValueRef bits =
        LLVMBuildBitCast(code.builder, mask.value(), LLVMIntTypeInContext(code.context, code.lanes), "");
    return {code, LLVMBuildZExtOrBitCast(code.builder, bits, code.integer, "")};
}

Term mask_from_bits(const Term& bits) {
    const Code& code = bits.code();
    LLVMValueRef narrow =
        LLVMBuildTruncOrBitCast(code.builder, bits.value(), LLVMIntTypeInContext(code.context, code.lanes), "");
    return {code, LLVMBuildBitCast(code.builder, narrow, code.vector_of(code.boolean), "")};
}

}  // namespace tondo::glsl
