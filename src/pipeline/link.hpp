#pragma once

#include "glsl/shader.hpp"
#include "tondo/material.hpp"

namespace tondo::gl {

/// What one stage hands to the next: the words that are stored for each vertex. The first four are `gl_Position`, and
/// after them come only those that something reads.
struct Link {
    struct Word {
        int output_slot = none;
        int input_slot = none;
        int vertex_stride = 0;
        glsl::Interpolation interpolation = glsl::Interpolation::smooth;
    };
    std::vector<Word> words;  ///< A multiple of four.
    // The words that the fixed stages read, where the shader writes them.
    int point_size = none;
    int layer = none;
    std::vector<int> clip_distances;

    Link() = default;
    /// Matches by name, or by location where both sides give one. Throws `Error` for an input without a match.
    Link(const glsl::Shader& from, const glsl::Shader& to, glsl::Stage to_stage);

    int stride() const { return static_cast<int>(words.size()); }

private:
    int add(const glsl::Port* output);
    void connect(const glsl::Port& output, const glsl::Port& input);
};

/// The slot of a built-in variable, or `none` if the shader does not use it.
inline int slot_of(std::span<const glsl::Port> ports, std::string_view name) {
    const glsl::Port* const port = glsl::find_used_port(ports, name);
    return port == nullptr ? none : port->slot;
}

/// A fragment shader's output for one colour target.
struct ColorOutput {
    std::string name;
    int location = 0;
    int slot = 0;
    int channels = 4;
    bool is_integer = false;
};

inline constexpr int max_color_targets = 8;

/// Throws `Error` unless each has a location of its own. One alone needs to give none.
std::vector<ColorOutput> color_outputs(const glsl::Shader& fragment);

}  // namespace tondo::gl
