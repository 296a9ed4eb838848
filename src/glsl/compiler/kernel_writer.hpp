#pragma once

#include "glsl/compiler/code.hpp"
#include "glsl/compiler/facts.hpp"
#include "glsl/compiler/spirv.hpp"

namespace tondo::glsl {

/// Writes the shader into `code` as a `Kernel`, and returns its description. The code is sound only if `facts` has not
/// grown meanwhile.
Shader write_kernel(const Spirv& spirv, Stage stage, Facts& facts, Code& code);

}  // namespace tondo::glsl
