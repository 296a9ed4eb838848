#pragma once

// OpenGL 3.3's pipeline on the processor, with GLSL shaders and without global state. See docs/shaders.md.
// Bad input throws `Error`. Use an object, and whatever shares its contents, from one thread at a time.

#include <array>
#include <initializer_list>
#include <string_view>

#include "tondo/camera.hpp"
#include "tondo/pipeline_data.hpp"
#include "tondo/shader.hpp"

namespace tondo::gl {

/// Column by column.
using Matrix = std::array<double, 16>;

TONDO_API Matrix matrix_of(const Transform& transform);
/// From a camera's frame to clip space. `near` and `far` are distances in front of it.
TONDO_API Matrix projection_matrix(const Projection& projection, Size size, double near, double far);

/// Linked shaders, and the values of their uniforms. Those start as the source gives them, or else as zero.
class TONDO_API Program {
public:
    Program(const ShaderSource& vertex, const ShaderSource& fragment);
    Program(const ShaderSource& vertex, const ShaderSource& geometry, const ShaderSource& fragment);
    Program(Program&&) noexcept;
    Program& operator=(Program&&) noexcept;
    ~Program();

    /// Names are OpenGL's: "tint", "lights[1].color", "weights", "weights[2]", "Block.member".
    bool has_uniform(std::string_view name) const;
    /// Matrices go column by column, and an array takes as many elements as there are numbers for.
    void set(std::string_view name, std::span<const double> numbers);
    void set(std::string_view name, std::initializer_list<double> numbers) { set(name, std::span(numbers)); }
    void set(std::string_view name, double number) { set(name, {number}); }
    void set(std::string_view name, const Vec3d& vector) { set(name, {vector.x, vector.y, vector.z}); }
    void set(std::string_view name, const Transform& transform) { set(name, matrix_of(transform)); }

    void bind(std::string_view sampler_name, const Texture& texture, const Sampler& sampler = {});
    /// Each draw reads the block's members from the buffer, in the std140 layout.
    void bind_block(std::string_view block_name, const BufferObject& buffer);

    /// For the pipeline's own use.
    struct State;
    State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

enum class Primitives : std::uint8_t {
    points,
    lines,
    line_strip,
    line_loop,
    triangles,
    triangle_strip,
    triangle_fan,
    lines_adjacency,
    line_strip_adjacency,
    triangles_adjacency,
};

/// Front faces wind counter-clockwise, unless `Draw::front_is_clockwise`.
enum class Cull : std::uint8_t { nothing, back, front };

enum class StencilAction : std::uint8_t {
    keep,
    zero,
    replace,
    increment,
    increment_wrap,
    decrement,
    decrement_wrap,
    invert
};

struct StencilTest {
    Compare compare = Compare::always;
    std::uint8_t reference = 0;
    std::uint8_t read_mask = 255;
    std::uint8_t write_mask = 255;
    StencilAction on_fail = StencilAction::keep;
    StencilAction on_depth_fail = StencilAction::keep;
    StencilAction on_pass = StencilAction::keep;
};

enum class BlendFactor : std::uint8_t {
    zero,
    one,
    source_color,
    one_minus_source_color,
    source_alpha,
    one_minus_source_alpha,
    target_color,
    one_minus_target_color,
    target_alpha,
    one_minus_target_alpha,
    constant_color,
    one_minus_constant_color,
};

enum class BlendEquation : std::uint8_t { add, subtract, reverse_subtract, min, max };

struct BlendRule {
    BlendFactor source = BlendFactor::one;
    BlendFactor target = BlendFactor::one_minus_source_alpha;
    BlendEquation equation = BlendEquation::add;

    bool operator==(const BlendRule&) const = default;
};

/// By default, a colour with straight alpha goes over a premultiplied target.
struct Blend {
    BlendRule color{.source = BlendFactor::source_alpha};
    BlendRule alpha;
    Vec4f constant{};

    bool operator==(const Blend&) const = default;
};

/// In pixels, from the bottom left.
struct Rectangle {
    int x = 0;
    int y = 0;
    Size size;
};

/// All of one draw but its objects. The depth and stencil tests apply if the framebuffer has those textures.
struct Draw {
    Primitives primitives = Primitives::triangles;
    std::size_t first = 0;             ///< Index, or vertex.
    std::optional<std::size_t> count;  ///< Without it: all that the vertex array holds from `first` on.
    int instances = 1;

    std::optional<Rectangle> viewport;  ///< Without it: the whole framebuffer.
    std::optional<Rectangle> scissor;
    Cull cull = Cull::nothing;
    bool front_is_clockwise = false;
    float point_size = 1;  ///< Unless a shader writes `gl_PointSize`.
    float line_width = 1;

    Compare depth_test = Compare::less;
    bool writes_depth = true;
    StencilTest stencil;
    std::optional<StencilTest> back_stencil;  ///< For back faces, if they differ.
    std::optional<Blend> blend;
    std::array<bool, 4> writes_channel{true, true, true, true};
};

/// What is missing stays as it is.
struct Clear {
    std::optional<Vec4f> color = Vec4f{0, 0, 0, 0};
    std::optional<float> depth = 1;
    std::optional<std::uint8_t> stencil = 0;
};

/// Runs draws, and keeps their working memory. A call returns when its work is done, and the result does not depend
/// on the number of threads.
class TONDO_API Context {
public:
    /// 0 threads is one for each processor that the process may use.
    explicit Context(int threads = 0);
    Context(Context&&) noexcept;
    Context& operator=(Context&&) noexcept;
    ~Context();

    void clear(const Framebuffer& framebuffer, const Clear& values = {});
    void draw(const Framebuffer& framebuffer, const Program& program, const VertexArray& vertices,
              const Draw& draw = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tondo::gl
