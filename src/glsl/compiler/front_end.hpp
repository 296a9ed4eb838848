#pragma once

#include "glsl/shader.hpp"

namespace tondo::glsl {

/// Checks the source by OpenGL's rules, which refuse recursion. The result is unoptimised, so its control flow is that
/// of the source, and it keeps names and line numbers. Throws `Error`.
std::vector<std::uint32_t> spirv_from_glsl(const CompileRequest& request);

}  // namespace tondo::glsl
