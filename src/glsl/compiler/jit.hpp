#pragma once

#include "glsl/compiler/code.hpp"
#include "glsl/shader.hpp"

namespace tondo::glsl {

/// Turns `code` into machine code for the instruction set that tondo was built for, or finds that in the cache, and
/// loads it as the shader's kernel.
void load_kernel(const Code& code, Shader& shader);

}  // namespace tondo::glsl
