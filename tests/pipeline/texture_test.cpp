#include "pipeline/canvas.hpp"

namespace tondo::gl {
namespace {

using test::fails_with;

template <class T>
Image<T> image_of(Size size, int channels, std::initializer_list<T> values) {
    Image<T> image(size, channels);
    std::ranges::copy(values, image.values.begin());
    return image;
}

Vec4f read(const std::string& type, const std::string& expression, const Texture& texture,
           const Sampler& sampler = {}) {
    Program program(plain_vertex, {"uniform " + type +
                                   " map; uniform float zero; out vec4 color;"
                                   "void main() { color = vec4(" +
                                   expression + "); }"});
    program.bind("map", texture, sampler);
    Canvas canvas({1, 1});
    canvas.fill(program);
    return canvas.at(0, 0);
}

TEST(PipelineTexture, TheTopRowOfAnImageIsAtVOfOne) {
    const Texture texture(image_of<std::uint8_t>({1, 2}, 1, {255, 0}));
    EXPECT_EQ(read("sampler2D", "texture(map, vec2(0.5, 0.75))", texture), (Vec4f{1, 0, 0, 1}));
    Image<std::uint8_t> back;
    texture.read(back);
    EXPECT_THAT(back.values, testing::ElementsAre(255, 0, 0, 255, 0, 0, 0, 255));
}

TEST(PipelineTexture, SrgbIsDecodedBeforeItIsFiltered) {
    const Texture texture(image_of<std::uint8_t>({2, 1}, 1, {0, 255}), Format::srgb8_alpha8);
    EXPECT_NEAR(read("sampler2D", "texture(map, vec2(0.5))", texture).x, 0.5, 0.002);
    EXPECT_NEAR(read("sampler2D", "textureLod(map, vec2(0.1), 1.0)", texture).x, 0.5, 0.005);
}

TEST(PipelineTexture, SmallerLevelsFollowWhatIsDrawn) {
    Canvas source({16, 16});
    for (const float value : {3.F, 5.F}) {
        source.draw(Program(plain_vertex, plain_fragment), vertices_at(screen_at(0), {value, value, value}),
                    {.scissor = Rectangle{0, 0, {8, 16}}, .writes_depth = false});
        EXPECT_EQ(read("sampler2D", "textureLod(map, vec2(0.9), 4.0)", source.target.colors[0]).x, value / 2);
    }
}

TEST(PipelineTexture, OneTextureServesTwoSamplersThatWrapDifferently) {
    const Texture texture(image_of<std::uint8_t>({2, 1}, 1, {0, 255}));
    Program program(plain_vertex,
                    {"uniform sampler2D maps[2]; out vec4 color;"
                     "void main() { color.r = texture(maps[0], vec2(0)).r; color.g = texture(maps[1], vec2(0)).r; }"});
    program.bind("maps[0]", texture);
    program.bind("maps[1]", texture, {.wrap_u = Wrap::clamp});
    Canvas canvas;
    canvas.fill(program);
    EXPECT_NEAR(canvas.at(0, 0).x, 0.5, 0.002);
    EXPECT_EQ(canvas.at(0, 0).y, 0);
}

TEST(PipelineTexture, CubesAreFilteredAcrossTheirSeams) {
    Texture cube = Texture::cube(1, Format::r32f);
    for (int face = 0; face < 6; ++face) cube.write(image_of<float>({1, 1}, 1, {static_cast<float>(face)}), face);
    EXPECT_EQ(read("samplerCube", "texture(map, vec3(0, -2, 0))", cube).x, 3);
    EXPECT_EQ(read("samplerCube", "texture(map, vec3(1, 0, -1))", cube).x, 2.5);
}

TEST(PipelineTexture, ShadowSamplersCompareAndThenFilter) {
    const Texture depths(image_of<float>({2, 1}, 1, {0.2F, 0.8F}), Format::depth32f);
    EXPECT_EQ(read("sampler2DShadow", "texture(map, vec3(0.625, 0.5, 0.3))", depths).x, 0.75);
    Texture cube = Texture::cube(1, Format::depth32f);
    cube.write(image_of<float>({1, 1}, 1, {0.5F}), 4);
    EXPECT_EQ(
        read("samplerCubeShadow", "texture(map, vec4(0, 0, 1, 0.4)), texture(map, vec4(0, 0, 1, 0.6)), 0, 0", cube),
        (Vec4f{1, 0, 0, 0}));
}

TEST(PipelineTexture, WildCoordinatesReadNothingOutsideIt) {
    for (const Format format : {Format::rgba8, Format::rgba32f}) {
        const Texture texture(image_of<float>({1, 3}, 1, {1, 1, 1}), format);
        for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
            const Vec4f values =
                read("sampler2D",
                     "texture(map, vec2(1.0, zero) / zero).r, textureLod(map, vec2(-1e30), zero / zero).r,"
                     "textureGrad(map, vec2(3e9), vec2(1e30), vec2(zero / zero)).r, texelFetch(map, ivec2(0, 1 << 30), "
                     "-5).r",
                     texture, {wrap, wrap});
            EXPECT_EQ(values, (Vec4f{1, 1, 1, 0}));
        }
    }
}

TEST(PipelineTexture, MistakesAreNamed) {
    Canvas canvas;
    Program program(
        plain_vertex,
        {"uniform sampler2D map; out vec4 color; void main() { color = texture(map, vec2(0)); }", "a.frag"});
    EXPECT_THAT([&] { canvas.fill(program); }, fails_with("a.frag: the sampler 'map' has no texture"));
    EXPECT_THAT([&] { program.bind("map", Texture::cube(4, Format::rgba8)); },
                fails_with("sampler2D, which cannot read"));
    program.bind("map", canvas.target.colors[0]);
    EXPECT_THAT([&] { canvas.fill(program); }, fails_with("reads a texture that the same draw writes"));
    EXPECT_THAT([] { Texture({0, 4}, Format::rgba8); }, fails_with("cannot be 0x4"));
    EXPECT_THAT([&] { canvas.target.depth.write(Image<float>({2, 2}, 1)); }, fails_with("takes an image of 8x8"));
}

}  // namespace
}  // namespace tondo::gl
