// The options that run a user's shaders.

#include "image/encode.hpp"
#include "scene/shapes.hpp"
#include "support/scratch.hpp"
#include "tondo/renderer.hpp"

namespace tondo {
namespace {

using test::fails_with;
using testing::ElementsAre;

const std::filesystem::path examples = TONDO_SOURCE_DIR "/examples/shaders";

class Shaders : public testing::Test {
protected:
    Shaders() {
        scene.meshes = {{.primitives = {make_torus(1, 0.4F, 24)}}};
        scene.nodes = {{.translation = {0.2, 0, 0}, .scale = {1, 1.5, 1}, .mesh = 0}};
    }

    std::string file(const std::string& text) { return scratch.write("shader" + std::to_string(++files), text); }

    Frame render(std::vector<Setting> settings) const {
        Options options{.size = {64, 47}, .aa = 1};
        configure(options, settings);
        return Renderer(scene, options).render(camera);
    }

    /// The share of the pixels where the first channels of the two differ by less than `tolerance`.
    static double agreement(const Image<float>& a, const Image<float>& b, float tolerance = 0.002F) {
        std::size_t count = 0;
        for (std::size_t pixel = 0; pixel < a.size.area(); ++pixel) {
            count += std::abs(a.values[pixel * a.channels] - b.values[pixel * b.channels]) < tolerance ? 1 : 0;
        }
        return static_cast<double>(count) / static_cast<double>(a.size.area());
    }

    test::Scratch scratch;
    int files = 0;
    Scene scene;
    Camera camera = Camera::look_at({1, 2, 3}, {0, 0, 0}, Perspective{50});
    const std::string show_x = file("in vec3 world_position; out vec4 c; void main() { c = vec4(world_position, 1); }");
};

TEST_F(Shaders, SeeTheSurfacesThatTheBuiltInRendererSees) {
    for (const Projection projection :
         {camera.projection, Projection(Orthographic{3}), Projection(Intrinsics{50, 60, 20, 28})}) {
        camera.projection = projection;
        const Frame frame = render({{"fragment", show_x}, {"pass", "color,position"}});
        EXPECT_GT(agreement(frame.linear, frame.position), 0.995);
        EXPECT_GT(std::ranges::max(frame.linear.values), 1.4);
    }
}

TEST_F(Shaders, AreGivenNormalsWhereTheModelHasNone) {
    const std::string show_normal =
        file("in vec3 world_normal; out vec4 c; void main() { c = vec4(normalize(world_normal), 1); }");
    scene.meshes[0].primitives[0].normals.clear();
    const Frame frame = render({{"fragment", show_normal}, {"pass", "color,normal"}});
    EXPECT_GT(agreement(frame.linear, frame.normal), 0.99);
}

TEST_F(Shaders, CanSkinAsTheRendererDoes) {
    Primitive& ring = scene.meshes[0].primitives[0];
    for (const Vec3f& position : ring.positions) {
        const float share = std::clamp(position.x, 0.F, 1.F);
        ring.influences.insert(ring.influences.end(), {{0, 1 - share}, {1, share}});
    }
    scene.nodes[0].skin = 0;
    scene.nodes.insert(scene.nodes.end(), {{.translation = {0, -0.3, 0}}, {.rotation = {0, 0, 0.3, 0.954}}});
    scene.skins = {{{1, 2}, {Transform{}, Transform::scaling(1.1)}}};
    for (const std::vector<Transform>& instances : {std::vector<Transform>(), {Transform{}, Transform::scaling(0.5)}}) {
        scene.nodes[0].instances = instances;
        for (const char* const vertex : {"skin.vert", "surface.vert"}) {
            const Frame frame =
                render({{"vertex", examples / vertex}, {"fragment", show_x}, {"pass", "color,position"}});
            EXPECT_GT(agreement(frame.linear, frame.position), 0.995) << vertex;
        }
    }
}

TEST_F(Shaders, ReadAMaterialsTextureTheRightWayUp) {
    Image<std::uint8_t> ramp({1, 2}, 4);
    ramp.values = {255, 255, 255, 255, 0, 0, 0, 255};
    scene.images = {{.pixels = ramp}};
    const Sampler blocky{.magnify = Filter::nearest, .minify = Filter::nearest, .mip = MipFilter::off};
    scene.materials = {{.base_color_texture = {.image = 0, .sampler = blocky}}};
    scene.meshes[0].primitives[0].material = 0;
    const Frame frame = render(
        {{"pass", "color,albedo"},
         {"fragment", file("in vec2 uv; uniform sampler2D base_color_texture; uniform vec3 base_color; out vec3 c;"
                           "void main() { c = base_color * texture(base_color_texture, uv).rgb; }")}});
    EXPECT_GT(agreement(frame.linear, frame.albedo), 0.99);
}

TEST_F(Shaders, APassThatCopiesChangesNothing) {
    const std::string copy = file(
        "in vec2 TexCoords; uniform sampler2D screen; out vec4 c; void main() { c = texture(screen, TexCoords); }");
    const Frame frame = render({{"post", copy + "," + copy}});
    EXPECT_EQ(frame.color, render({}).color);
    EXPECT_TRUE(frame.depth.empty());
}

TEST_F(Shaders, PassesSeeDepthAndTheOutputsOfEarlierOnes) {
    const std::string first = file(
        "in vec2 uv; uniform sampler2D depth; layout(location = 0) out vec4 c; layout(location = 1) out vec4 vast;"
        "void main() { c = vec4(2); vast = 1000.0 * texture(depth, uv); }");
    const std::string second = file(
        "in vec2 uv; uniform sampler2D vast, color; out vec4 c;"
        "void main() { c = texture(vast, uv) / 500.0 / texture(color, uv); }");
    const Image<float> depth = render({{"pass", "depth"}}).depth;
    EXPECT_EQ(agreement(render({{"post", first + "," + second}}).linear, depth), 1);
    EXPECT_GT(agreement(render({{"post", first + "," + second}, {"fragment", show_x}}).linear, depth, 0.01F), 0.99);
}

TEST_F(Shaders, TakeUniformsAndTexturesFromTheOptions) {
    Image<std::uint8_t> sky({8, 4}, 4);
    std::ranges::fill(sky.values, 0);
    std::fill_n(sky.values.begin(), sky.values.size() / 2, 255);
    write_file(scratch / "sky.png", encode_png(sky, SampleMeaning::srgb));
    const std::string shader = file(
        "uniform vec2 pair; uniform bool on; uniform sampler2D flat_sky; uniform samplerCube sky; out vec4 c;"
        "void main() { c = vec4(on ? pair : vec2(0), texture(flat_sky, vec2(0.7)).r, texture(sky, vec3(0, 1, 0)).r); "
        "}");
    const Frame frame = render({{"post", shader},
                                {"uniform", "pair=-1,2.5,on=true"},
                                {"texture", "flat_sky=sky.png,sky=sky.png", scratch.folder()}});
    EXPECT_THAT(std::span(frame.linear.values).first(4), ElementsAre(-1, 2.5, 1, 1));
}

TEST_F(Shaders, LeaveTheBackgroundExact) {
    const Frame frame = render({{"fragment", show_x}, {"background", "#1080f0"}});
    EXPECT_THAT(std::span(frame.color.values).first(4), ElementsAre(0x10, 0x80, 0xF0, 255));
}

TEST_F(Shaders, MistakesAreNamed) {
    const std::string lit = examples / "lit.frag";
    EXPECT_THAT([&] { render({{"fragment", lit}, {"uniform", "shinyness=3"}}); },
                fails_with<UsageError>("did you mean 'shininess'"));
    EXPECT_THAT([&] { render({{"fragment", lit}, {"uniform", "shininess=3,4"}}); },
                fails_with<UsageError>("does not take 2 numbers"));
    EXPECT_THAT([&] { render({{"uniform", "3"}}); }, fails_with<UsageError>("--uniform: expected NAME=VALUE"));
    EXPECT_THAT([&] { render({{"uniform", "a=3"}}); }, fails_with<UsageError>("no shader has a uniform 'a'"));
    EXPECT_THAT([&] { render({{"fragment", lit}, {"mode", "path"}}); }, fails_with<UsageError>("need --mode raster"));
    EXPECT_THAT([&] { render({{"post", "absent.frag"}}); }, fails_with("absent.frag"));
    EXPECT_THAT([&] { render({{"post", examples / "glow.frag"}}); },
                fails_with("the sampler 'blurred' has no texture"));
}

}  // namespace
}  // namespace tondo
