#pragma once

// A compiled shader, and all that its caller needs to know of it.

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/kernel.hpp"
#include "tondo/shader.hpp"

namespace tondo::glsl {

enum class Stage : std::uint8_t { vertex, geometry, fragment };
enum class Scalar : std::uint8_t { real, integer, natural, boolean, sampler };
enum class Interpolation : std::uint8_t { smooth, flat, noperspective };

struct SamplerType {
    bool is_cube = false;
    bool is_shadow = false;
    bool is_integer = false;
};

/// Where a uniform block's member lies in its buffer by the rules of std140, in bytes.
struct BlockLayout {
    int offset = 0;
    int element_stride = 0;
    int column_stride = 0;
    int row_stride = 0;
};

/// An input, output or uniform that is a scalar, vector or matrix, or an array of them. Structures are taken apart, to
/// names such as "lights[2].color". Its words are consecutive, column by column.
struct Port {
    std::string name;
    std::string block;  ///< The uniform block that holds it, if any.
    Scalar scalar = Scalar::real;
    int rows = 1;
    int columns = 1;
    int elements = 1;
    int slot = 0;           ///< Its first, or for a uniform its first word.
    int vertex_stride = 0;  ///< In slots, for an input of a geometry shader that has a value for each vertex.
    int location = -1;      ///< If the shader gives one.
    Interpolation interpolation = Interpolation::smooth;
    SamplerType sampler;
    BlockLayout layout;
    bool is_used = false;  ///< Whether the shader reads it, or for an output writes it.

    int words() const { return rows * columns * elements; }
};

/// Null if there is none.
inline const Port* find_port(std::span<const Port> ports, std::string_view name) {
    const auto found = std::ranges::find(ports, name, &Port::name);
    return found == ports.end() ? nullptr : &*found;
}

/// Null also if the shader declares it and no more.
inline const Port* find_used_port(std::span<const Port> ports, std::string_view name) {
    const Port* const port = find_port(ports, name);
    return port != nullptr && port->is_used ? port : nullptr;
}

struct Shader {
    std::string name;
    std::vector<Port> inputs, outputs, uniforms;
    int input_slots = 0;
    int output_slots = 0;
    std::vector<std::int32_t> initial_uniforms;
    int sampler_count = 0;
    bool chooses_levels = false;  ///< Whether it filters a texture at a level, or with gradients, that it gives.

    // Of a fragment shader. One that uses derivatives takes each four lanes to be a square of pixels, row by row.
    bool uses_derivatives = false;
    bool discards = false;
    bool has_origin_at_top = false;
    bool has_whole_pixel_centers = false;

    // Of a geometry shader.
    int input_corners = 0;
    int output_corners = 0;
    int max_vertices = 0;

    Kernel kernel = nullptr;
    std::shared_ptr<void> code;  ///< Keeps `kernel` alive.
};

struct CompileRequest {
    ShaderSource source;
    Stage stage = Stage::fragment;
    int lanes = 0;
    /// GLSL that stands before and after the source, and leaves its line numbers alone.
    std::string prologue, epilogue;
};

}  // namespace tondo::glsl
