#include "tondo/error.hpp"
#include "traced_stage.hpp"

namespace tondo::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct TracedPasses : testing::Test, TracedStage {};

TEST_F(TracedPasses, ThoseThatPartitionThePathsSumToTheColour) {
    Material wax = white(0, 0.4F);
    wax.subsurface = 0.5F;
    wax.clearcoat = 1;
    add(make_plane({6, 6}), {.base_color = {0.7F, 0.3F, 0.2F, 1}}, at(0, -0.5, -3));
    add(make_sphere(0.4F, 24), glass(), at(-0.4, 0, -3));
    add(make_sphere(0.4F, 24), wax, at(0.5, 0, -3));
    add(make_disc(0.3F, 12), glowing(9), at(0, 0.8, -3));
    options.env = EnvironmentPreset::studio;
    options.sun = {1, 2, 1};
    options.background = BackgroundPreset::env;
    options.exposure = 1.0;
    options.lpe = {{"seen", "LE"},
                   {"direct", "L(D|S)E"},
                   {"caustic", "LS+DE"},
                   {"matte", "L(D|S)*D S* D E"},
                   {"glossy", "L(D|S)+SE"}};
    const Frame frame = render();
    std::vector<float> sum(frame.linear.values.size());
    for (const auto& [name, pass] : frame.light_paths) {
        EXPECT_GT(mean_of(pass, 0), 1e-3) << name;
        for (std::size_t index = 0; index < sum.size(); ++index)
            sum[index] = pass.values[index] + (index % 4 == 3 ? 0 : sum[index]);
    }
    EXPECT_THAT(sum, testing::Pointwise(testing::FloatNear(1e-4F), frame.linear.values));
    options.lpe.clear();
    EXPECT_NEAR(mean(ahead()), mean_of(frame.linear, 0), 0.02);
}

TEST_F(TracedPasses, AnExpressionReadsFromTheLight) {
    darken();
    options.sun = {0, 1, 1};
    add(make_plane({1, 1}), white(1, 0), at(0, 0, -2) * Transform::rotation({1, 0, 0}, 135));
    add(make_plane({1, 1}), matte(0.5F), at(0, -5, -2));
    options.lpe = {{"in_mirror", "LDSE"}, {"by_mirror", "LSDE"}, {"either", "LS?DS?E"}};
    const Frame frame = render(narrow());
    EXPECT_NEAR(mean_of(frame.light_paths.at("in_mirror"), 0), 0.5 * std::sqrt(0.5), 1e-3);
    EXPECT_EQ(mean_of(frame.light_paths.at("by_mirror"), 0), 0);
    EXPECT_TRUE(frame.light_paths.at("either") == frame.light_paths.at("in_mirror"));
}

TEST(LightPaths, AMalformedExpressionGetsItsPosition) {
    for (const auto& [pass, message] :
         std::initializer_list<std::pair<std::string, std::string>>{{"a=LXE", "position 2: expected L, D, S, E"},
                                                                    {"a=L(D|SE", "position 7: expected ')'"},
                                                                    {"a=LD)E", "position 3: this ')'"},
                                                                    {"a=*LE", "position 1"},
                                                                    {"a=L(|D)E", "position 3"},
                                                                    {"a=EDL", "no path can match"},
                                                                    {"LDE", "NAME=EXPR"},
                                                                    {"depth=LDE", "already a pass"},
                                                                    {"../a=LDE", "cannot name a pass"},
                                                                    {"a=LE,a=LDE", "already a pass"}}) {
        Options options;
        EXPECT_THAT([&] { configure(options, std::array{Setting{"lpe", pass}}); },
                    ThrowsMessage<UsageError>(HasSubstr(message)))
            << pass;
    }
    EXPECT_THAT([] { Renderer({}, {.lpe = {{"a", "LDE"}}}); }, ThrowsMessage<UsageError>(HasSubstr("--mode path")));
}

TEST_F(TracedPasses, LuminanceAndChromaticityAreTheCies) {
    add(make_plane({100, 100}), unlit({2, 0, 0, 1}), upright(-2));
    options.pass = {Pass::luminance, Pass::chromaticity};
    for (const Mode mode : {Mode::raster, Mode::path}) {
        options.mode = mode;
        const Frame frame = render();
        EXPECT_NEAR(mean_of(frame.luminance, 0), 2 * 0.2126, 1e-4);
        EXPECT_THAT(middle_of(frame.chromaticity), is_about({0.64F, 0.33F, 0.03F}, 1e-3F));
    }
}

TEST_F(TracedPasses, TheGroundShowsOnlyAShadowThatEndsInsideThePicture) {
    add(make_sphere(1, 48), matte(0.5F));
    options.ground = true;
    options.size = {65, 65};
    options.pass = {Pass::color, Pass::depth};
    for (const Mode mode : {Mode::raster, Mode::path}) {
        options.mode = mode;
        // A sphere that rests on the floor hides (r / d)^3 of the sky from a point that is d from its centre.
        const Frame beside = render(Camera::look_at({5, 0, 0}, {1, -1, 0}, Orthographic{0.01}));
        EXPECT_NEAR(beside.linear.at(32, 32)[3], std::pow(2, -1.5), 0.04);
        EXPECT_EQ(beside.linear.at(32, 32)[0], 0);
        EXPECT_EQ(*beside.depth.at(32, 32), 0);
        EXPECT_EQ(mean(Camera::look_at({3, -5, 0}, {1.5, -1, 0}, Orthographic{0.01}), 3), 0);

        Renderer renderer(scene, options);
        const Frame framed = renderer.render(renderer.cameras().at(0));
        for (int along = 0; along < 65; ++along) {
            EXPECT_EQ(framed.color.at(along, 64)[3] + framed.color.at(0, along)[3] + framed.color.at(64, along)[3], 0);
        }
    }
    darken();
    options.sun = {-1, 1, 0};
    options.background = Color{{0.5F, 0.5F, 0.5F}};
    EXPECT_NEAR(middle_of(render(Camera::look_at({5, 0, 0}, {1, -1, 0}, Orthographic{0.01})).linear).x, 0, 1e-3);
    EXPECT_EQ(middle_of(render(Camera::look_at({-5, 0, 0}, {-1, -1, 0}, Orthographic{0.01})).linear).x, 0.5F);
}

TEST_F(TracedPasses, TheRasteriserComesNearForEachFeature) {
    options.env = EnvironmentPreset::studio;
    options.sun = {1, 1, 2};
    const Vec4f color{0.8F, 0.4F, 0.2F, 1};
    for (const Material& material : std::initializer_list<Material>{
             {.base_color = color, .clearcoat = 1},
             {.base_color = color, .sheen_color = {1, 1, 1}, .sheen_roughness = 0.5F},
             {.base_color = color, .metallic = 1, .iridescence = 1},
             {.base_color = color, .metallic = 1, .anisotropy = 0.7F},
             {.base_color = color, .diffuse_transmission = 0.5F},
             {.base_color = color, .roughness = 0, .transmission = 1},
             {.base_color = color, .roughness = 0, .transmission = 1, .thickness = 1},
             {.base_color = color, .subsurface = 1, .subsurface_radius = {0.01F, 0.01F, 0.01F}}}) {
        scene = {};
        const bool is_solid = material.thickness > 0 || material.subsurface > 0;
        add(is_solid ? make_box({2, 0.5F, 2}) : make_plane({2, 2}), material, upright(-2));
        if (material.transmission > 0) add(make_plane({0.2F, 0.2F}), unlit({1, 1, 0, 1}), upright(-3));
        options.mode = Mode::path;
        const double traced = mean();
        options.mode = Mode::raster;
        EXPECT_NEAR(mean(), traced, 0.12 * traced)
            << "clearcoat " << material.clearcoat << ", transmission " << material.transmission;
    }
}

}  // namespace
}  // namespace tondo::test
