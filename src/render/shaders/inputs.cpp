#include "render/shaders/inputs.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "glsl/uniforms.hpp"
#include "image/decode.hpp"
#include "pipeline/cube.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

/// The same mapping as for --env.
constexpr const char* cube_from_panorama = R"(
uniform sampler2D panorama;
uniform mat3 direction_from_uv;
in vec2 uv;
out vec4 color;
void main() {
    vec3 direction = normalize(direction_from_uv * vec3(uv, 1));
    vec2 degrees_along = degrees(vec2(atan(direction.z, direction.x), asin(direction.y)));
    color = textureLod(panorama, 0.5 + degrees_along / vec2(360, 180), 0.0);
})";

gl::Texture read_texture(const std::filesystem::path& path) {
    const SharedBytes file = read_file(path);
    return within(path.string(), [&] {
        return read_image_header(file.bytes).is_float ? gl::Texture(decode_linear(file.bytes))
                                                      : gl::Texture(decode_image(file.bytes));
    });
}

gl::Texture make_cube(gl::Context& context, const gl::Texture& panorama) {
    const ShaderSource fragment{cube_from_panorama};
    gl::Program program(full_screen_vertex_shader(fragment), fragment);
    program.bind("panorama", panorama, {.wrap_v = Wrap::clamp, .mip = MipFilter::off});
    const gl::Texture cube = gl::Texture::cube(std::max(panorama.size().width / 4, 1), panorama.format());
    for (int face = 0; face < gl::cube_faces; ++face) {
        const Vec3f corner = gl::cube_direction(face, {0, 0});
        const Vec3f u = gl::cube_direction(face, {1, 0}) - corner;
        const Vec3f v = gl::cube_direction(face, {0, 1}) - corner;
        program.set("direction_from_uv", {u.x, u.y, u.z, v.x, v.y, v.z, corner.x, corner.y, corner.z});
        draw_full_screen(context, {.colors = {cube}, .face = face}, program);
    }
    return cube;
}

}  // namespace

const glsl::Port* used_uniform(const gl::Program& program, std::string_view name) {
    for (const gl::ProgramStage& stage : program.state().stages) {
        const glsl::Port* const port = glsl::find_uniform(*stage.shader, name).port;
        if (port != nullptr && port->is_used) return port;
    }
    return nullptr;
}

ShaderSource full_screen_vertex_shader(const ShaderSource& fragment) {
    std::string declarations;
    std::string assignments;
    const std::shared_ptr<const glsl::Shader> shader = gl::compile_stage(fragment, glsl::Stage::fragment);
    for (const glsl::Port& input : shader->inputs) {
        if (glsl::type_name(input) != "vec2" || input.name.starts_with("gl_") ||
            input.name.find('.') != std::string::npos) {
            continue;
        }
        declarations += formatted("out vec2 {};\n", input.name);
        assignments += formatted("{} = gl_Position.xy / 2.0 + 0.5;\n", input.name);
    }
    return {
        formatted("{}void main() {{ gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n{}}}",
                  declarations, assignments),
        "the full-screen vertex shader"};
}

void draw_full_screen(gl::Context& context, const gl::Framebuffer& framebuffer, const gl::Program& program) {
    context.draw(framebuffer, program, {}, {.count = 3});
}

ShaderCamera::ShaderCamera(const Camera& camera, Size size, const Bounds& scene_bounds) {
    const View view(camera, size, scene_bounds);
    const Transform& pose = camera.world_from_camera;
    const double radius = scene_bounds.empty() ? 0 : length(scene_bounds.size()) / 2;
    const double nearest = scene_bounds.empty() ? 0 : dot(scene_bounds.center() - pose.origin, view.forward) - radius;
    world_from_camera = Transform::translation(pose.origin) * Transform::look_at({}, view.forward, pose.y);
    is_orthographic = view.is_orthographic;
    far = 4 * view.space.unit;
    near = is_orthographic ? 0 : std::max(nearest / 8, view.space.unit / 2000);
    projection = gl::projection_matrix(camera.projection, size, near, far);
}

ShaderInputs::ShaderInputs(const Options& options) : options_(options) {
    for (const UniformValue& uniform : options.uniform) unclaimed_.push_back(uniform.name);
    for (const auto& [name, path] : options.texture) {
        textures_[name] = read_texture(path);
        unclaimed_.push_back(name);
    }
}

void ShaderInputs::give_options(gl::Context& context, gl::Program& program) {
    try {
        for (const auto& [name, numbers] : options_.uniform) {
            if (program.has_uniform(name)) program.set(name, numbers);
        }
        for (const auto& [name, texture] : textures_) {
            const glsl::Port* const port = used_uniform(program, name);
            if (port != nullptr) program.bind(name, port->sampler.is_cube ? make_cube(context, texture) : texture);
        }
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
    std::erase_if(unclaimed_, [&](const std::string& name) { return program.has_uniform(name); });
    for (const gl::ProgramStage& stage : program.state().stages) {
        for (const glsl::Port& port : stage.shader->uniforms) {
            if (std::ranges::count(declared_, port.name) == 0) declared_.push_back(port.name);
        }
    }
}

void ShaderInputs::check_all_given() const {
    if (unclaimed_.empty()) return;
    if (declared_.empty()) fail<UsageError>("no shader has a uniform '{}', or any other", unclaimed_.front());
    const std::vector<std::string_view> known(declared_.begin(), declared_.end());
    throw UsageError(unknown_word("uniform", unclaimed_.front(), known));
}

bool ShaderInputs::is_option(std::string_view name) const {
    return textures_.contains(std::string(name)) || std::ranges::count(options_.uniform, name, &UniformValue::name) > 0;
}

void ShaderInputs::offer(gl::Program& program, std::string_view name, std::span<const double> numbers) const {
    const glsl::Port* const port = used_uniform(program, name);
    if (port == nullptr || port->scalar == glsl::Scalar::sampler || is_option(name)) return;
    program.set(name, port->columns == 1 ? numbers.first(std::min<std::size_t>(numbers.size(), port->rows)) : numbers);
}

void ShaderInputs::offer_frame(gl::Program& program, const ShaderCamera& camera) const {
    const Vec3d eye = camera.world_from_camera.origin;
    const Vec3d sun = normalize(options_.sun.value_or(camera.world_from_camera.vector({-1, 2, 2})));
    offer(program, "view", gl::matrix_of(camera.world_from_camera.inverse()));
    offer(program, "projection", camera.projection);
    offer(program, "eye", {eye.x, eye.y, eye.z});
    offer(program, "sun", {sun.x, sun.y, sun.z});
    offer(program, "near", {camera.near});
    offer(program, "far", {camera.far});
    offer(program, "resolution",
          {static_cast<double>(options_.size.width), static_cast<double>(options_.size.height), 1});
    offer(program, "time", {options_.time.value_or(0)});
}

}  // namespace tondo
