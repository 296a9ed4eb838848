#pragma once

#include "glsl/shader.hpp"

namespace tondo::glsl {

/// The elements of a port that a name such as "weights" or "weights[3]" stands for, from the first.
struct UniformPlace {
    const Port* port = nullptr;  ///< Null if the shader has no such uniform.
    int element = 0;
};

UniformPlace find_uniform(const Shader& shader, std::string_view name);

/// Converts `numbers` to the uniform's type. An array takes as many elements as there are numbers for. Throws `Error`
/// if they do not fit.
void write_uniform(const UniformPlace& place, std::span<const double> numbers, std::span<std::int32_t> uniforms);

/// Reads the members of a uniform block from a buffer in the std140 layout. Throws `Error` if it is too short.
void read_block(const Shader& shader, std::string_view block, std::span<const std::uint8_t> buffer,
                std::span<std::int32_t> uniforms);

/// As GLSL spells it: "vec3", "mat4[8]".
std::string type_name(const Port& port);

}  // namespace tondo::glsl
