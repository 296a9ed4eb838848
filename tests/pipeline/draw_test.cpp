#include <random>

#include "pipeline/canvas.hpp"

namespace tondo::gl {
namespace {

using test::fails_with;
using testing::Each;

std::vector<Vec4f> random_corners(int count) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> between(-1.3F, 1.3F);
    std::vector<Vec4f> corners(count);
    for (Vec4f& corner : corners) corner = {between(random), between(random), between(random), 1 + between(random)};
    return corners;
}

TEST(Pipeline, AFanCoversEachPixelOnce) {
    Canvas canvas({71, 67});
    const VertexArray fan =
        vertices_at({{0.1F, 0.3F, 0, 1}, {-1, -1, 0, 1}, {1, -1, 0, 1}, {1, 1, 0, 1}, {-1, 1, 0, 1}, {-1, -1, 0, 1}});
    canvas.draw(
        Program(plain_vertex, plain_fragment), fan,
        {.primitives = Primitives::triangle_fan, .cull = Cull::back, .depth_test = Compare::always, .blend = additive});
    EXPECT_THAT(canvas.image().values, Each(1));
}

TEST(Pipeline, InterpolatesInPerspectiveOnTheScreenOrNotAtAll) {
    const Program program({R"(layout(location = 0) in vec4 position; layout(location = 1) in float number;
                              out Values { float near; noperspective float screen; flat float last; } values;
                              void main() { gl_Position = position; values.near = values.screen = values.last = number; })"},
                          {R"(in Values { float near; noperspective float screen; flat float last; }; out vec4 color;
                              void main() { color = vec4(near, screen, last, gl_FragCoord.w); })"});
    Canvas canvas({1, 1});
    // The pixel has the weights 1/2, 1/4 and 1/4 on the screen.
    canvas.draw(program, vertices_at({{-1, -1, 0, 1}, {6, -2, 0, 2}, {-4, 12, 0, 4}}, {0, 11, 22}));
    EXPECT_FLOAT_EQ(canvas.at(0, 0).x, 4);
    EXPECT_FLOAT_EQ(canvas.at(0, 0).y, 8.25F);
    EXPECT_EQ(canvas.at(0, 0).z, 22);
    EXPECT_FLOAT_EQ(canvas.at(0, 0).w, 11.F / 16);
}

TEST(Pipeline, FragmentCoordinatesStartAtTheBottomLeft) {
    Canvas canvas({5, 3});
    canvas.fill(Program(plain_vertex,
                        {"out vec4 color; void main() { color = vec4(gl_FragCoord.xyz, dFdy(gl_FragCoord.y)); }"}));
    EXPECT_EQ(canvas.at(4, 2), (Vec4f{4.5F, 2.5F, 0.5F, 1}));
    canvas.fill(Program(plain_vertex, {"layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;"
                                       "out vec4 color; void main() { color = gl_FragCoord; }"}));
    EXPECT_EQ(canvas.at(4, 2), (Vec4f{4, 0, 0.5F, 1}));
}

TEST(Pipeline, ClippedTrianglesKeepTheirPlaceInTheOrder) {
    std::vector<Vec4f> corners{{-1, -1, 0, 1}, {1e5F, -1, 0, 1}, {-1, 1e5F, 0, 1}};
    std::ranges::copy(screen_at(0), std::back_inserter(corners));
    Canvas canvas;
    canvas.draw(Program(plain_vertex, plain_fragment), vertices_at(corners, {1, 1, 1, 2, 2, 2}),
                {.depth_test = Compare::always});
    EXPECT_THAT(canvas.image().values, Each(2));
}

TEST(Pipeline, DiscardedFragmentsWriteNoDepthAndMovedOnesWriteTheirs) {
    Canvas canvas;
    canvas.draw(Program(plain_vertex, {"out vec4 color; void main() { if (gl_FragCoord.x < 2.0) discard;"
                                       "color = vec4(5.0); gl_FragDepth = gl_FragCoord.x < 4.0 ? 0.9 : 0.1; }"}),
                vertices_at(screen_at(-0.9F)));
    canvas.draw(Program(plain_vertex, plain_fragment), vertices_at(screen_at(0)));
    EXPECT_THAT((std::array{canvas.at(1, 0).x, canvas.at(3, 0).x, canvas.at(5, 0).x}), testing::ElementsAre(1, 1, 5));
}

TEST(Pipeline, TheTwoSidesOfTheStencilCountSeparately) {
    Canvas canvas;
    canvas.target.stencil = Texture({8, 8}, Format::stencil8);
    VertexArray faces = vertices_at(screen_at(0));
    faces.indices = BufferObject::of(std::array<std::uint8_t, 12>{0, 1, 2, 0, 2, 1, 0, 2, 1, 0, 2, 1});
    faces.index_type = NumberType::uint8;
    canvas.draw(Program(plain_vertex, plain_fragment), faces,
                {.writes_depth = false,
                 .stencil = {.on_pass = StencilAction::increment},
                 .back_stencil = StencilTest{.on_pass = StencilAction::decrement_wrap},
                 .writes_channel = {false, true, false, false}});
    Image<float> stencil;
    canvas.target.stencil.read(stencil);
    EXPECT_THAT(stencil.values, Each(254));
    EXPECT_EQ(canvas.at(0, 0), (Vec4f{0, 1, 0, 0}));
}

TEST(Pipeline, BlendsInTheOrderOfSubmissionWithAnyNumberOfThreads) {
    const Program program(plain_vertex, {"in float value; out vec4 color;"
                                         "void main() { color = vec4(value, fwidth(value), gl_PrimitiveID, 0.3); }"});
    std::vector<float> numbers(15000);
    std::ranges::generate(numbers, [next = 0.F]() mutable { return ++next; });
    const VertexArray soup = vertices_at(random_corners(15000), numbers);
    const auto picture = [&](int threads, int draws) {
        Canvas canvas({70, 40}, threads);
        const std::size_t count = numbers.size() / draws;
        for (std::size_t first = 0; first < numbers.size(); first += count) {
            canvas.draw(program, soup,
                        {.first = first,
                         .count = count,
                         .writes_depth = false,
                         .blend = Blend{},
                         .writes_channel = {true, true, false, true}});
        }
        return canvas.image();
    };
    const Image<float> expected = picture(1, 1);
    EXPECT_GT(expected.at(35, 20)[0], 14000);
    EXPECT_EQ(picture(5, 1), expected);
    EXPECT_EQ(picture(2, 1000), expected);
}

TEST(Pipeline, InstancesComeInOrderAcrossBatches) {
    const Program program(
        {"in int late; out float value; void main() { gl_Position = vec4(0, 0, 0, 1); value = gl_InstanceID + late; }"},
        plain_fragment);
    const std::vector<std::int16_t> late{1, 2, -3};
    const VertexArray array{{{.name = "late",
                              .buffer = BufferObject::of(late),
                              .components = 1,
                              .type = NumberType::int16,
                              .divisor = 100000}}};
    Canvas canvas({1, 1});
    canvas.draw(program, array,
                {.primitives = Primitives::points, .count = 1, .instances = 300000, .depth_test = Compare::always});
    EXPECT_EQ(canvas.at(0, 0).x, 299996);
}

TEST(Pipeline, AGeometryShaderSeesNeighboursAndCannotEmitTooMuch) {
    const Program program(plain_vertex, {R"(
        layout(lines_adjacency) in; layout(points, max_vertices = 2) out;
        in float value[]; out float sum;
        void main() {
            sum = value[0] + 10.0 * value[3];
            gl_Position = gl_in[1].gl_Position;
            for (int i = 0; i < 1000; ++i) EmitVertex();
        })"},
                          {"in float sum; out vec4 color; void main() { color = vec4(sum); }"});
    Canvas canvas({1, 1});
    canvas.draw(program, vertices_at(std::vector<Vec4f>(5, {0, 0, 0, 1}), {1, 2, 3, 4, 5}),
                {.primitives = Primitives::line_strip_adjacency, .writes_depth = false, .blend = additive});
    EXPECT_EQ(canvas.at(0, 0).x, 2 * (41 + 52));
    EXPECT_THAT([&] { canvas.fill(program); }, fails_with("takes primitives of 4 vertices"));
}

TEST(Pipeline, CornersThatAreNotNumbersDrawNothing) {
    Canvas canvas;
    const Program program(plain_vertex, plain_fragment);
    for (const Vec4f bad : {Vec4f{}, Vec4f{NAN, 0, 0, 1}, Vec4f{0, 0, 0, INFINITY}, Vec4f{0, 0, NAN, 1}}) {
        canvas.draw(program, vertices_at({bad, {1, 0, 0, 1}, {0, 1, 0, 1}}));
        canvas.draw(program, vertices_at({bad}), {.primitives = Primitives::points});
    }
    EXPECT_THAT(canvas.image().values, Each(0));
}

TEST(Pipeline, AContextStillDrawsAfterAnEndlessShader) {
    Canvas canvas({200, 200});
    const Program endless(
        plain_vertex,
        {"out vec4 color; void main() { while (gl_FragCoord.x > 0.0) {} color = vec4(2); }", "stuck.frag"});
    EXPECT_THAT([&] { canvas.fill(endless); }, fails_with("stuck.frag:1: this loop"));
    canvas.fill(Program(plain_vertex, plain_fragment));
    EXPECT_THAT(canvas.image().values, Each(1));
}

TEST(Pipeline, RefusesDrawsThatReachOutsideTheirBuffers) {
    Canvas canvas;
    const Program program(plain_vertex, plain_fragment);
    VertexArray array = vertices_at(screen_at(0));
    EXPECT_THAT([&] { canvas.draw(program, array, {.first = 1, .count = 3}); }, fails_with("there are 3"));
    array.indices = BufferObject::of(std::array{0U, 1U, 3U});
    EXPECT_THAT([&] { canvas.draw(program, array); }, fails_with("the index 3 is out of range"));
    array.attributes[1].divisor = 1;
    EXPECT_THAT([&] { canvas.draw(program, array, {.instances = 4}); }, fails_with("too few for 4 instances"));
    EXPECT_THAT([&] { canvas.draw(program, {}); }, fails_with("needs a count"));
    canvas.target.depth = Texture({8, 9}, Format::depth32f);
    EXPECT_THAT([&] { canvas.fill(program); }, fails_with("differ in size"));
}

TEST(Pipeline, RefusesShadersThatDoNotFitTogether) {
    const auto refused = [](const std::string& fragment, const std::string& message) {
        EXPECT_THAT([&] { Program(plain_vertex, {fragment, "a.frag"}); }, fails_with(message));
    };
    refused("in float other; out float c; void main() { c = other; }",
            "a.frag: the input 'other' is not an output of plain.vert");
    refused("in vec2 value; out vec2 c; void main() { c = value; }", "in plain.vert it is of type float");
    refused("out vec4 a, b; void main() { a = b = vec4(1); }", "different locations");
    EXPECT_THAT([] { Program({"void main() {}"}, plain_fragment); }, fails_with("never writes gl_Position"));
}

TEST(Pipeline, UniformsAreCheckedAgainstTheirTypes) {
    Program program(plain_vertex,
                    {"uniform vec2 pairs[3]; uniform int count = 7; uniform Block { vec3 v; float f; }; out vec4 c;"
                     "void main() { c = vec4(pairs[2], count, f); }"});
    program.set("pairs[1]", {1, 2, 3, 4});
    BufferObject block = BufferObject::of(std::array{0.F, 0.F, 0.F, 0.F});
    program.bind_block("Block", block);
    block.write(12, std::as_bytes(std::span<const float>(std::array{9.F})));
    Canvas canvas;
    canvas.fill(program);
    EXPECT_EQ(canvas.at(0, 0), (Vec4f{3, 4, 7, 9}));

    EXPECT_THAT([&] { program.set("pairs[2]", {1, 2, 3, 4}); }, fails_with("vec2[3], which does not take 4 numbers"));
    EXPECT_THAT([&] { program.set("pairs[3]", {1, 2}); }, fails_with("a uniform 'pairs[3]'"));
    EXPECT_THAT([&] { program.set("count", 0.5); }, fails_with("cannot hold 0.5"));
    program.bind_block("Block", BufferObject::of(std::array{0.F}));
    EXPECT_THAT([&] { canvas.fill(program); }, fails_with("has 4 bytes"));
}

}  // namespace
}  // namespace tondo::gl
