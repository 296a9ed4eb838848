#pragma once

#include "support/scratch.hpp"
#include "tondo/pipeline.hpp"

namespace tondo::gl {

/// Takes clip coordinates, and a number that it hands on as `value`.
inline const ShaderSource plain_vertex{R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in float number;
    out float value;
    void main() { gl_Position = position; value = number; })",
                                       "plain.vert"};
inline const ShaderSource plain_fragment{"in float value; out vec4 color; void main() { color = vec4(value); }",
                                         "plain.frag"};

inline VertexArray vertices_at(const std::vector<Vec4f>& positions, std::vector<float> numbers = {}) {
    numbers.resize(positions.size(), 1);
    return {.attributes = {{.location = 0, .buffer = BufferObject::of(positions), .components = 4},
                           {.location = 1, .buffer = BufferObject::of(numbers), .components = 1}}};
}

/// One triangle over the whole viewport.
inline std::vector<Vec4f> screen_at(float z) { return {{-1, -1, z, 1}, {3, -1, z, 1}, {-1, 3, z, 1}}; }

inline constexpr Blend additive{.color = {BlendFactor::one, BlendFactor::one},
                                .alpha = {BlendFactor::one, BlendFactor::one}};

/// A float target with depth.
struct Canvas {
    Context context;
    Framebuffer target;

    explicit Canvas(Size size = {8, 8}, int threads = 0)
        : context(threads),
          target{.colors = {Texture(size, Format::rgba32f)}, .depth = Texture(size, Format::depth32f)} {
        context.clear(target);
    }

    void draw(const Program& program, const VertexArray& vertices, const Draw& settings = {}) {
        context.draw(target, program, vertices, settings);
    }
    void fill(const Program& program) { draw(program, vertices_at(screen_at(0)), {.depth_test = Compare::always}); }

    Image<float> image() const {
        Image<float> pixels;
        target.colors[0].read(pixels);
        return pixels;
    }
    /// Counted from the bottom left.
    Vec4f at(int x, int y) const {
        const Image<float> pixels = image();
        const float* const pixel = pixels.at(x, pixels.size.height - 1 - y);
        return {pixel[0], pixel[1], pixel[2], pixel[3]};
    }
};

}  // namespace tondo::gl
