#pragma once

// Variables, and the choice of which need a value for each lane.
//
// A variable's home is the scope outside which its value is never needed. Lanes that wait outside the home do not
// matter, so the counter of a loop stays a scalar even where only some lanes run the loop, or some leave it early.

#include <deque>

#include "glsl/compiler/flow.hpp"
#include "glsl/compiler/spirv.hpp"

namespace tondo::glsl {

struct Variable {
    int id = 0;
    LLVMValueRef memory = nullptr;
    bool is_varying = false;
    bool is_external = false;  ///< It is only read, and its memory is not on the stack.
    bool is_indexed = false;   ///< By a number that is not a constant, so it cannot stay in registers.
    int declaring_scope = 0;
    std::optional<int> home;
    /// Divergent scopes that have written it. If it is read after one ends, some lanes have missed the write.
    std::vector<int> partial_writers;
    std::vector<bool> is_word_used;
};

/// A part of a variable. It is never outside it: indices are clamped.
struct Pointer {
    Variable* variable = nullptr;
    Id type = 0;
    int offset = 0;  ///< In words.
    std::optional<Term> moving_offset;
};

class Variables {
public:
    Variables(const Spirv& spirv, const Code& code, Flow& flow, Facts& facts)
        : spirv_(spirv), code_(code), flow_(flow), facts_(facts) {}

    /// A variable of the current scope that starts as zero.
    Pointer declare(Id type);
    Pointer external(Id type, LLVMValueRef memory, bool is_varying);
    /// A table in the kernel's own read-only data.
    Pointer constant(Id type, std::span<const std::uint32_t> words);

    Pointer element(Pointer whole, const Term& index);
    Terms load(const Pointer& pointer);
    void store(const Pointer& pointer, const Terms& value);

    /// The type that holds a scalar in memory.
    LLVMTypeRef stored_type(Scalar scalar) const { return scalar == Scalar::real ? code_.real : code_.integer; }
    /// A boolean as an integer; anything else as it is.
    Term storable(const Term& term) const;

private:
    Variable& add(Id type);
    void note_use(const Pointer& pointer);
    void set_varying(Variable& variable);
    std::size_t home_depth(Variable& variable, bool is_overwritten);
    bool note_write(Variable& variable, bool is_whole);
    Term address(const Pointer& pointer, int word) const;
    Term load_word(const Term& address, LLVMTypeRef type, bool is_varying) const;

    const Spirv& spirv_;
    const Code& code_;
    Flow& flow_;
    Facts& facts_;
    std::deque<Variable> variables_;
    std::size_t indexed_words_ = 0;
};

}  // namespace tondo::glsl
