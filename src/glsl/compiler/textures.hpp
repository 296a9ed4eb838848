#pragma once

// Turns the texture functions into calls of `Host::read_texture`.

#include <functional>

#include "glsl/compiler/operations.hpp"

namespace tondo::glsl {

bool reads_texture(spv::Op op);
/// Whether it takes its level of detail from neighbouring pixels.
bool has_implicit_level(spv::Op op);
/// Whether it gives a level of detail, or a bias.
bool chooses_level(const Instruction& read);

class TextureCalls {
public:
    TextureCalls(const Spirv& spirv, const Code& code);

    /// `operand` gives the value of an id.
    Terms write(const Instruction& instruction, const std::function<Operand(Id)>& operand) const;

private:
    LLVMValueRef slot(int index) const { return code_.address(slots_, code_.number(index * code_.lanes)); }
    void put(int first, const Terms& terms) const;

    const Spirv& spirv_;
    const Code& code_;
    LLVMValueRef slots_;
};

}  // namespace tondo::glsl
