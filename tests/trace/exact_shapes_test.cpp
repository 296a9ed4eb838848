#include "support/scratch.hpp"
#include "tondo/load.hpp"
#include "trace/room.hpp"

namespace tondo::test {
namespace {

struct ExactShapes : testing::Test, TracedStage {
    ExactShapes() { options.pass = {Pass::depth, Pass::normal, Pass::uv}; }

    /// A coarse sphere stands in for its triangles, which rays must not see.
    void add_implicit(const std::string& formula, const Material& material = {}) {
        Primitive shape = make_sphere(1, 5);
        shape.exact = ImplicitSurface{formula, {{-1, -1, -1}, {1, 1, 1}}};
        add(shape, material, at(0, 0, -4));
    }
    float depth_ahead() {
        options.size = {1, 1};
        return render(narrow()).depth.values[0];
    }
};

TEST_F(ExactShapes, SlowThreeKindsOfSphereAgreeInDepth) {
    const Scratch scratch;
    options.size = {40, 40};
    for (const auto& [shape, tolerance] : {std::pair{"type = 'sphere'", 2e-5},
                                           {"type = 'implicit'\nformula = 'x*x + y*y + z*z - 1'\nbounds = 1.5", 2e-5},
                                           {"type = 'parametric'\nx = 'cos(u) * sin(v)'\ny = 'cos(v)'\nz = 'sin(u) * "
                                            "sin(v)'\nu = [0, '2*pi']\nv = [0, 'pi']",
                                            3e-3}}) {
        scene = load(scratch.write("shape.toml", std::string("[[shapes]]\nposition = [0, 0, -4]\n") + shape));
        for (const Mode mode : {Mode::path, Mode::raster}) {
            options.mode = mode;
            const Image<float> depth = render(ahead(Orthographic{2.5})).depth;
            for (int pixel = 0; pixel < 1600; ++pixel) {
                const int row = pixel / 40;
                const double radius = std::hypot(pixel % 40 - 19.5, row - 19.5) / 16;
                if (radius > 0.9 && radius < 1.01) continue;
                ASSERT_NEAR(depth.values[pixel], radius < 1 ? 4 - std::sqrt(1 - radius * radius) : 0,
                            mode == Mode::path ? tolerance : 4e-3)
                    << shape;
            }
        }
    }
}

TEST_F(ExactShapes, AStretchedSphereHasTheNormalsAndUvsOfItsMesh) {
    Primitive sphere = make_sphere(0.7F, 128);
    sphere.exact = ExactSphere{0.7F};
    add(sphere, {}, at(0, 0, -4) * Transform::rotation({1, 0, 1}, 20) * Transform{.x = {-2, 0, 0}});
    const Frame exact = render(ahead(Orthographic{0.6}));
    options.mode = Mode::raster;
    const Frame meshed = render(ahead(Orthographic{0.6}));
    EXPECT_THAT(exact.normal.values, testing::Pointwise(testing::FloatNear(2e-3F), meshed.normal.values));
    EXPECT_THAT(exact.uv.values, testing::Pointwise(testing::FloatNear(2e-3F), meshed.uv.values));
}

TEST_F(ExactShapes, AThinSheetIsFoundAndAPoleIsNot) {
    add_implicit("1000 * (z - 0.3137)^2 - 1e-7");
    EXPECT_NEAR(depth_ahead(), 4 - 0.31371, 1e-5);
    scene = {};
    add_implicit("1 / (z - 0.51) + 1");
    EXPECT_NEAR(depth_ahead(), 4.49, 1e-5);
    scene = {};
    add_implicit("sin(z) - sin(z * 1.0000001) + 1e-3");
    EXPECT_EQ(depth_ahead(), 0);
}

TEST_F(ExactShapes, NeitherShadeThemselvesNorLeak) {
    options.pass = {Pass::color};
    options.size = {8, 8};
    options.spp = 16;
    for (const Material& material : {matte(0.5F), glass()}) {
        const double expected = material.base_color.x;
        scene = {};
        add_implicit("x^4 + y^4 + z^4 - 0.8", material);
        EXPECT_NEAR(mean(ahead(Orthographic{1})), expected, 0.01 * expected);
        scene = {};
        add(exact_sphere(1000), material, at(0, 0, -1001));
        EXPECT_NEAR(mean(ahead(Orthographic{1})), expected, 0.01 * expected);
        scene = {};
        add(exact_sphere(1), matte(1));
        EXPECT_EQ(mean(ahead()), 0);
    }
}

}  // namespace
}  // namespace tondo::test
