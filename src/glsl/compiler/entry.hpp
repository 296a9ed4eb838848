#pragma once

// This folder is a module of its own, loaded when a shader is first compiled, since glslang and LLVM are slow to load.

#include "glsl/shader.hpp"

/// Throws `tondo::Error`. It may be called from many threads at once.
extern "C" TONDO_API void tondo_compile_shader(const tondo::glsl::CompileRequest& request, tondo::glsl::Shader& shader);
