#include "tondo/pipeline.hpp"

#include "bindings.hpp"

namespace tondo::python {
namespace {

constexpr const char* comparisons = "never|less|equal|less_equal|greater|not_equal|greater_equal|always";
constexpr const char* formats = "rgba8|srgb8_alpha8|r32f|rgba32f|rgba32i|depth32f|stencil8";
constexpr const char* number_types = "float32|int8|uint8|int16|uint16|int32|uint32";

std::span<const std::byte> bytes_in(const InputArray<std::uint8_t>& array) {
    return std::as_bytes(std::span(array.data(), array.size()));
}

gl::Format format_called(const std::string& name) {
    return static_cast<gl::Format>(index_of_name(name, formats, "format"));
}

template <class Sample>
nb::object read_texture(const gl::Texture& texture, int face) {
    Image<Sample> image;
    texture.read(image, face);
    return array_owning(std::move(image));
}

template <class Sample>
void write_texture(gl::Texture& texture, const InputArray<Sample>& pixels, int face) {
    texture.write(image_from(pixels), face);
}

void bind_pipeline_data(nb::module_& module) {
    nb::class_<gl::BufferObject>(module, "GlBuffer")
        .def("__init__", [](gl::BufferObject* self,
                            const InputArray<std::uint8_t>& bytes) { new (self) gl::BufferObject(bytes_in(bytes)); })
        .def("write", [](gl::BufferObject& self, std::size_t offset, const InputArray<std::uint8_t>& bytes) {
            self.write(offset, bytes_in(bytes));
        });

    nb::class_<gl::Attribute> attribute(module, "GlAttribute");
    def_named(attribute, "type", &gl::Attribute::type, number_types);
    attribute.def(nb::init())
        .def_rw("location", &gl::Attribute::location)
        .def_rw("name", &gl::Attribute::name)
        .def_rw("buffer", &gl::Attribute::buffer)
        .def_rw("components", &gl::Attribute::components)
        .def_rw("is_normalized", &gl::Attribute::is_normalized)
        .def_rw("offset", &gl::Attribute::offset)
        .def_rw("stride", &gl::Attribute::stride)
        .def_rw("divisor", &gl::Attribute::divisor);
    nb::class_<gl::VertexArray>(module, "GlVertexArray")
        .def(nb::init<std::vector<gl::Attribute>>())
        .def_rw("indices", &gl::VertexArray::indices);

    nb::class_<gl::Texture>(module, "GlTexture")
        .def("__init__", [](gl::Texture* self, Size size,
                            const std::string& format) { new (self) gl::Texture(size, format_called(format)); })
        .def_static("cube",
                    [](int side, const std::string& format) { return gl::Texture::cube(side, format_called(format)); })
        .def("write_bytes", &write_texture<std::uint8_t>)
        .def("write_floats", &write_texture<float>)
        .def("read_bytes", &read_texture<std::uint8_t>,
             nb::sig("def read_bytes(self, face: int, /) -> numpy.typing.NDArray[numpy.uint8]"))
        .def("read_floats", &read_texture<float>,
             nb::sig("def read_floats(self, face: int, /) -> numpy.typing.NDArray[numpy.float32]"));

    nb::class_<gl::Sampler> sampler(module, "GlSampler");
    def_filtering(sampler);
    def_named(sampler, "compare", &gl::Sampler::compare, comparisons);
    sampler.def(nb::init()).def_rw("border", &gl::Sampler::border);
    nb::class_<gl::Framebuffer>(module, "GlFramebuffer")
        .def(nb::init<std::vector<gl::Texture>>())
        .def_rw("depth", &gl::Framebuffer::depth)
        .def_rw("stencil", &gl::Framebuffer::stencil)
        .def_rw("face", &gl::Framebuffer::face);
}

void bind_draw_state(nb::module_& module) {
    constexpr const char* actions = "keep|zero|replace|increment|increment_wrap|decrement|decrement_wrap|invert";
    nb::class_<gl::StencilTest> stencil(module, "GlStencil");
    def_named(stencil, "compare", &gl::StencilTest::compare, comparisons);
    def_named(stencil, "on_fail", &gl::StencilTest::on_fail, actions);
    def_named(stencil, "on_depth_fail", &gl::StencilTest::on_depth_fail, actions);
    def_named(stencil, "on_pass", &gl::StencilTest::on_pass, actions);
    stencil.def(nb::init())
        .def_rw("reference", &gl::StencilTest::reference)
        .def_rw("read_mask", &gl::StencilTest::read_mask)
        .def_rw("write_mask", &gl::StencilTest::write_mask);

    constexpr const char* factors =
        "zero|one|source_color|one_minus_source_color|source_alpha|one_minus_source_alpha|target_color|"
        "one_minus_target_color|target_alpha|one_minus_target_alpha|constant_color|one_minus_constant_color";
    nb::class_<gl::BlendRule> rule(module, "GlBlendRule");
    def_named(rule.def(nb::init()), "source", &gl::BlendRule::source, factors);
    def_named(rule, "target", &gl::BlendRule::target, factors);
    def_named(rule, "equation", &gl::BlendRule::equation, "add|subtract|reverse_subtract|min|max");
    nb::class_<gl::Blend>(module, "GlBlend").def(nb::init<gl::BlendRule, gl::BlendRule, Vec4f>());
    nb::class_<gl::Rectangle>(module, "GlRectangle").def(nb::init<int, int, Size>());

    nb::class_<gl::Draw> draw(module, "GlDraw");
    def_named(draw, "primitives", &gl::Draw::primitives,
              "points|lines|line_strip|line_loop|triangles|triangle_strip|triangle_fan|lines_adjacency|"
              "line_strip_adjacency|triangles_adjacency");
    def_named(draw, "cull", &gl::Draw::cull, "nothing|back|front");
    def_named(draw, "depth_test", &gl::Draw::depth_test, comparisons);
    draw.def(nb::init())
        .def_rw("first", &gl::Draw::first)
        .def_rw("count", &gl::Draw::count)
        .def_rw("instances", &gl::Draw::instances)
        .def_rw("viewport", &gl::Draw::viewport)
        .def_rw("scissor", &gl::Draw::scissor)
        .def_rw("front_is_clockwise", &gl::Draw::front_is_clockwise)
        .def_rw("point_size", &gl::Draw::point_size)
        .def_rw("line_width", &gl::Draw::line_width)
        .def_rw("writes_depth", &gl::Draw::writes_depth)
        .def_rw("stencil", &gl::Draw::stencil)
        .def_rw("back_stencil", &gl::Draw::back_stencil)
        .def_rw("blend", &gl::Draw::blend)
        .def_rw("writes_channel", &gl::Draw::writes_channel);
}

}  // namespace

void bind_pipeline(nb::module_& module) {
    bind_pipeline_data(module);
    bind_draw_state(module);
    module.def("projection_matrix", &gl::projection_matrix);
    nb::class_<ShaderSource>(module, "ShaderSource").def(nb::init<std::string, std::string>());
    nb::class_<gl::Program>(module, "GlProgram")
        .def(nb::init<const ShaderSource&, const ShaderSource&>(), WithoutGil())
        .def(nb::init<const ShaderSource&, const ShaderSource&, const ShaderSource&>(), WithoutGil())
        .def("has_uniform", [](const gl::Program& self, const std::string& name) { return self.has_uniform(name); })
        .def("set",
             [](gl::Program& self, const std::string& name, const InputArray<double>& numbers) {
                 self.set(name, std::span(numbers.data(), numbers.size()));
             })
        .def("bind", [](gl::Program& self, const std::string& name, const gl::Texture& texture,
                        const gl::Sampler& sampler) { self.bind(name, texture, sampler); })
        .def("bind_block", [](gl::Program& self, const std::string& name, const gl::BufferObject& buffer) {
            self.bind_block(name, buffer);
        });
    nb::class_<gl::Context>(module, "GlContext")
        .def(nb::init<int>())
        .def(
            "clear",
            [](gl::Context& self, const gl::Framebuffer& target, std::optional<Vec4f> color, std::optional<float> depth,
               std::optional<std::uint8_t> stencil) { self.clear(target, {color, depth, stencil}); },
            "target"_a, "color"_a.none(), "depth"_a.none(), "stencil"_a.none(), WithoutGil())
        .def("draw", &gl::Context::draw, WithoutGil());
}

}  // namespace tondo::python
