#pragma once

// The uniforms and textures that the shaders of the options are given.

#include <map>

#include "pipeline/program.hpp"
#include "prepare/view.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// The first stage's port for a uniform that the program reads; null if it reads none of that name.
const glsl::Port* used_uniform(const gl::Program& program, std::string_view name);

/// A vertex shader for one triangle that covers the viewport. Each `vec2` input of `fragment` runs from 0 to 1 across
/// it.
ShaderSource full_screen_vertex_shader(const ShaderSource& fragment);
void draw_full_screen(gl::Context& context, const gl::Framebuffer& framebuffer, const gl::Program& program);

/// A camera as OpenGL has it.
struct ShaderCamera {
    Transform world_from_camera;
    gl::Matrix projection{};
    double near = 0;
    double far = 0;
    bool is_orthographic = false;

    /// The clip planes leave room for a shader to move the scene about.
    ShaderCamera(const Camera& camera, Size size, const Bounds& scene_bounds);
};

class ShaderInputs {
public:
    /// Reads the images of `--texture`.
    explicit ShaderInputs(const Options& options);

    /// Gives the program those of `--uniform` and `--texture` that it declares.
    void give_options(gl::Context& context, gl::Program& program);
    /// Throws `UsageError` for one of them that no program has declared.
    void check_all_given() const;

    void set_time(std::optional<double> seconds) { options_.time = seconds; }

    bool is_option(std::string_view name) const;
    /// Sets a uniform of tondo's own, if the program reads it and the options do not set it. A shorter vector takes the
    /// first numbers.
    void offer(gl::Program& program, std::string_view name, std::span<const double> numbers) const;
    void offer(gl::Program& program, std::string_view name, std::initializer_list<double> numbers) const {
        offer(program, name, std::span(numbers));
    }
    /// Those that hold for a whole frame.
    void offer_frame(gl::Program& program, const ShaderCamera& camera) const;

private:
    Options options_;
    std::map<std::string, gl::Texture> textures_;
    std::vector<std::string> declared_;  ///< The uniforms of all programs so far.
    std::vector<std::string> unclaimed_;
};

}  // namespace tondo
