#pragma once

// The instructions that only compute. Each function throws `Error` for one that GLSL 330 does not need.

#include "glsl/compiler/spirv.hpp"
#include "glsl/compiler/term.hpp"

namespace tondo::glsl {

/// A matrix is a list of its columns.
struct Operand {
    Terms terms;
    Id type = 0;
};
using Operands = std::span<const Operand>;

/// One of SPIR-V's own instructions whose operands are all values.
Terms compute(spv::Op op, Operands operands, const Type& result);

/// One of the set GLSL.std.450.
Terms call_builtin(std::uint32_t function, Operands operands);

/// Applies `function` to the operands' first terms, then their second, and so on. A scalar stands for all.
template <class Function>
Terms each(Operands operands, const Function& function) {
    std::size_t count = 0;
    for (const Operand& operand : operands) count = std::max(count, operand.terms.size());
    Terms result;
    for (std::size_t index = 0; index < count; ++index) {
        const auto term = [&](std::size_t which) {
            if (which >= operands.size()) return Term();
            return operands[which].terms[operands[which].terms.size() == 1 ? 0 : index];
        };
        result.push_back(function(term(0), term(1), term(2)));
    }
    return result;
}

Term dot(const Terms& a, const Terms& b);
Terms scaled(Terms vector, const Term& factor);

/// The change from one pixel of a square to the next.
inline Term per_x(const Term& x) { return from_lane(x, 1, 0) - from_lane(x, 0, 1); }
inline Term per_y(const Term& x) { return from_lane(x, 2, 0) - from_lane(x, 0, 2); }

}  // namespace tondo::glsl
