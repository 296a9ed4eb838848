#pragma once

// How compiled shaders are called, and how they call back.
//
// A kernel runs a group of invocations at once, one a lane. Its inputs and outputs are arrays of slots, group after
// group; a slot holds one four-byte word for each lane. Uniforms are plain words. A boolean is 0 or 1, and a sampler
// is its number among the shader's samplers.

#include <cstdint>

namespace tondo::glsl {

enum class TextureOperation : std::uint8_t {
    by_gradients,  ///< Filters at `coordinates`, which change by `per_x` and `per_y` from pixel to pixel.
    at_level,      ///< Filters at `coordinates` and `level`.
    fetch,         ///< Reads one texel; `coordinates` and `level` are integers.
    size,          ///< Of the integer `level`.
};

/// The slots through which a kernel asks for texels.
struct TextureSlots {
    static constexpr int coordinates = 0;
    static constexpr int per_x = 3;
    static constexpr int per_y = 6;
    static constexpr int level = 9;
    static constexpr int reference = 10;  ///< What a shadow sampler compares with.
    static constexpr int result = 11;
    static constexpr int count = 15;
};

/// What a kernel calls. A caller derives from it to add what these need.
struct Host {
    /// `operation` is a `TextureOperation`. The offsets are in texels.
    void (*read_texture)(Host*, int sampler, int operation, int offset_x, int offset_y, float* slots) = nullptr;
    /// The group's outputs hold a vertex in each of `lanes`.
    void (*emit_vertex)(Host*, std::uint32_t lanes) = nullptr;
    void (*end_primitive)(Host*, std::uint32_t lanes) = nullptr;
};

/// `lanes` has one word a group, with a bit for each lane to run; `discard` clears bits. Other lanes may hold anything,
/// and their outputs are unspecified. Returns 0, or the line of a loop that had to be stopped.
using Kernel = int (*)(const std::int32_t* uniforms, const void* inputs, void* outputs, std::uint32_t* lanes,
                       int groups, Host* host);

}  // namespace tondo::glsl
