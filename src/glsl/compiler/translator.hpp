#pragma once

// Walks the structured control flow of SPIR-V and writes its instructions for all lanes. Every call is inlined.

#include "glsl/compiler/textures.hpp"
#include "glsl/compiler/variables.hpp"

namespace tondo::glsl {

/// What differs between stages.
struct StageHooks {
    std::function<void()> discard, emit_vertex, end_primitive;
};

class Translator {
public:
    Translator(const Spirv& spirv, const Code& code, Flow& flow, Variables& variables, StageHooks hooks);

    /// Says where a global variable is.
    void bind(Id variable, const Pointer& pointer) { pointers_[variable] = pointer; }
    /// Declares a variable in the current scope.
    Pointer declare(const Instruction& variable);
    /// Throws `Error` with the file and line.
    void write_main();

    bool uses_derivatives() const { return uses_derivatives_; }
    bool chooses_levels() const { return chooses_levels_; }

private:
    // In translate_values.cpp.
    Operand operand(Id id) const;
    std::vector<Operand> operands(std::span<const std::uint32_t> ids) const;
    Terms evaluate(const Instruction& instruction);
    Terms rearrange(const Instruction& instruction) const;
    void store(Id target, Id source);
    void write_instruction(const Instruction& instruction);

    // In translate_flow.cpp. A function that returns a label has written a construct, and that block comes next.
    Terms call(Id function, std::span<const std::uint32_t> arguments);
    void write_region(Id from, Id label, Id stop);
    Id write_block(Id label, Id stop);
    Id write_ending(Id label, const Instruction* ending, Id stop);
    Id write_loop(Id header, const Instruction& merge);
    Id write_if(Id header, const Instruction& branch, Id merge);
    Id write_switch(Id header, const Instruction& choice, Id merge);
    Arm arm(Id from, Id label, Id stop);
    void follow_edge(Id from, Id to);

    const Spirv& spirv_;
    const Code& code_;
    Flow& flow_;
    Variables& variables_;
    StageHooks hooks_;
    TextureCalls textures_;
    // By id. Without recursion, one entry serves every call of a function.
    std::vector<Terms> values_;
    std::vector<Pointer> pointers_;
    Id function_ = 0;
    int line_ = 1;
    int operation_count_ = 0;
    bool uses_derivatives_ = false;
    bool chooses_levels_ = false;
};

}  // namespace tondo::glsl
