#pragma once

#include "glsl/compiler/spirv.hpp"

namespace tondo::glsl {

/// Lists a global input, output or uniform in `shader` under OpenGL's names, and gives it the next free slots. Returns
/// the first of them.
int add_ports(const Spirv& spirv, const Instruction& variable, Stage stage, Shader& shader);

/// Notes the shader's layout qualifiers that belong to no variable.
void read_modes(const Spirv& spirv, Shader& shader);

}  // namespace tondo::glsl
