#pragma once

// One scalar of a shader, as code that computes it. It is an LLVM scalar while it is the same in all lanes, and becomes
// a vector when it meets one that varies. No operation here is undefined for any value.

#include <optional>
#include <vector>

#include "glsl/compiler/code.hpp"

namespace tondo::glsl {

class Term {
public:
    Term(const Code& code, LLVMValueRef value) : code_(&code), value_(value) {}
    /// A literal, which takes the type of the term that it meets.
    Term(double literal = 0) : literal_(literal) {}

    bool is_literal() const { return code_ == nullptr; }
    const Code& code() const { return *code_; }
    LLVMValueRef value() const { return value_; }
    bool is_varying() const { return !is_literal() && LLVMGetTypeKind(LLVMTypeOf(value_)) == LLVMVectorTypeKind; }
    LLVMTypeRef scalar_type() const;
    bool is_real() const { return scalar_type() == code_->real; }
    /// The number, if it is known while compiling.
    std::optional<double> known() const;

    /// With a value in each lane.
    Term spread() const;
    /// Of the type of `other`, if it is a literal, and varying if `other` is.
    Term like(const Term& other) const;
    /// Applies one of LLVM's conversions.
    Term cast(LLVMOpcode conversion, LLVMTypeRef scalar) const;

private:
    const Code* code_ = nullptr;
    LLVMValueRef value_ = nullptr;
    double literal_ = 0;
};

/// A value of any type, flattened.
using Terms = std::vector<Term>;

// These choose by the type of the terms, and take integers to be signed.
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term operator-(const Term& a);
Term operator&(const Term& a, const Term& b);
Term operator|(const Term& a, const Term& b);
Term operator^(const Term& a, const Term& b);
Term operator~(const Term& a);
Term operator<<(const Term& a, const Term& bits);
Term operator>>(const Term& a, const Term& bits);
Term operator<(const Term& a, const Term& b);
Term operator<=(const Term& a, const Term& b);
inline Term operator>(const Term& a, const Term& b) { return b < a; }
inline Term operator>=(const Term& a, const Term& b) { return b <= a; }
Term equal(const Term& a, const Term& b);

Term unsigned_less(const Term& a, const Term& b);
Term unsigned_divide(const Term& a, const Term& b);
Term unsigned_shift_right(const Term& a, const Term& bits);

Term select(const Term& condition, const Term& yes, const Term& no);
/// If `a` is not a number, or `b` is not and `a` is a constant, the result is the other.
Term min(const Term& a, const Term& b);
Term max(const Term& a, const Term& b);
inline Term clamp(const Term& x, const Term& low, const Term& high) { return min(max(x, low), high); }
/// Rounds the same way wherever it stands.
Term multiply_add(const Term& a, const Term& b, const Term& c);
/// One of LLVM's functions of a real, such as "llvm.floor".
Term intrinsic(std::string_view name, const Term& x);

inline Term abs(const Term& x) { return x.is_real() ? intrinsic("llvm.fabs", x) : max(x, -x); }
inline Term floor(const Term& x) { return intrinsic("llvm.floor", x); }
inline Term round(const Term& x) { return intrinsic("llvm.rint", x); }
inline Term sqrt(const Term& x) { return intrinsic("llvm.sqrt", x); }

inline Term to_real(const Term& x) { return x.cast(LLVMSIToFP, x.code().real); }
inline Term to_integer(const Term& x) { return x.cast(LLVMFPToSI, x.code().integer); }
inline Term bits_of(const Term& x) { return x.cast(LLVMBitCast, x.code().integer); }
inline Term real_from_bits(const Term& x) { return x.cast(LLVMBitCast, x.code().real); }

/// The value in the lane whose number has the bits of `set` set, and those of `clear` cleared.
Term from_lane(const Term& x, int set, int clear);
/// A varying boolean as an integer with one bit a lane, and back.
Term lane_bits(const Term& mask);
Term mask_from_bits(const Term& bits);

}  // namespace tondo::glsl
