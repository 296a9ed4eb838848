#pragma once

#include "glsl/shader.hpp"

namespace tondo::glsl {

/// Loads the compiler on first use, and remembers recent shaders. Throws `Error` with the file, line and cause.
std::shared_ptr<const Shader> compile(const CompileRequest& request);

/// Calls the kernel, and throws `Error` if it had to be stopped.
void run(const Shader& shader, const std::int32_t* uniforms, const void* inputs, void* outputs,
         std::span<std::uint32_t> lanes, Host* host);

}  // namespace tondo::glsl
