#include "base/parallel.hpp"
#include "scene/formula_shapes.hpp"
#include "scene/normals.hpp"
#include "scene/weld.hpp"
#include "support/scratch.hpp"
#include "support/stage.hpp"
#include "tondo/load.hpp"

namespace tondo::test {
namespace {

constexpr double pi_value = std::numbers::pi;
constexpr MeshQuality coarse{.tolerance = 0.004, .triangles = 20000};

Primitive implicit_in(double reach, const std::string& formula, const MeshQuality& quality = coarse) {
    return make_implicit({formula, {{-reach, -reach, -reach}, {reach, reach, reach}}}, quality);
}

Primitive parametric_of(const Vec3<const char*>& texts, Vec2d u, Vec2d v, const MeshQuality& quality = coarse) {
    return make_parametric(
        {{parse_formula(texts.x, "uv"), parse_formula(texts.y, "uv"), parse_formula(texts.z, "uv")}, u, v}, quality);
}

double enclosed_volume(const Primitive& mesh) {
    double volume = 0;
    for_each_triangle(mesh, [&](std::uint32_t a, std::uint32_t, std::uint32_t, const Vec3d& normal) {
        volume += dot(convert<double>(mesh.positions[a]), normal) / 6;
    });
    return volume;
}

double surface_area(const Primitive& mesh) {
    double area = 0;
    for_each_triangle(
        mesh, [&](std::uint32_t, std::uint32_t, std::uint32_t, const Vec3d& normal) { area += length(normal) / 2; });
    return area;
}

void expect_unit_sphere(const Primitive& mesh) {
    EXPECT_TRUE(is_closed(mesh));
    EXPECT_NEAR(enclosed_volume(mesh), 4 * pi_value / 3, 0.05);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        ASSERT_NEAR(length(mesh.positions[vertex]), 1, 1e-5);
        ASSERT_GT(dot(mesh.normals[vertex], mesh.positions[vertex]), 0.9999);
    }
    for_each_triangle(mesh, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d&) {
        ASSERT_GT(length(mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3, 1 - 1.5 * *coarse.tolerance);
    });
}

TEST(Implicit, ASphereIsClosedAndRoundThoughItsFormulaIsNoDistance) {
    expect_unit_sphere(implicit_in(1, "x*x + y*y + z*z - 1"));
    expect_unit_sphere(implicit_in(2, "exp(x^2 + y^2 + z^2) - e"));
}

TEST(Implicit, ACubeKeepsItsCorners) {
    const Primitive cube = implicit_in(1, "max(abs(x), abs(y), abs(z)) - 0.6");
    EXPECT_TRUE(is_closed(cube));
    EXPECT_NEAR(enclosed_volume(cube), 1.728, 1e-3);
    EXPECT_NEAR(length(std::ranges::max(cube.positions, {}, length<float>)), 0.6 * std::numbers::sqrt3, 1e-3);
}

TEST(Implicit, ASpeckAndAWireFarThinnerThanTheFirstCellsAreFound) {
    EXPECT_NEAR(surface_area(implicit_in(1, "length(x - 0.3, y + 0.2, z) - 0.002")) / (4 * pi_value * 4e-6), 1, 0.1);
    EXPECT_NEAR(surface_area(implicit_in(1, "length(x - 0.1, y) - 0.004")) / (2 * pi_value * 0.004 * 2), 1, 0.25);
}

TEST(Implicit, ASheetThinnerThanAnyCellHasBothItsFaces) {
    EXPECT_NEAR(surface_area(implicit_in(1, "abs(y - 0.3 * x) - 1e-4")), 8 * std::sqrt(1.09), 0.05);
}

TEST(Implicit, ItEndsExactlyAtItsBounds) {
    EXPECT_NEAR(surface_area(make_implicit({"y - 0.5 * x", {{-1, -3, 0}, {1, 3, 0.5}}})), std::sqrt(1.25), 1e-4);
    EXPECT_THAT([] { implicit_in(1, "x - 2"); }, fails_with("changes its sign"));
}

TEST(Implicit, ItKeepsNearItsBudgetOnAnyNumberOfThreads) {
    std::array<Primitive, 2> meshes;
    for (const int threads : {1, 2})
        with_threads(threads, [&] { meshes[threads - 1] = implicit_in(1, "length(x, y, z) - 0.9", {1e-7, 30000}); });
    EXPECT_THAT(meshes[0].indices.size() / 3, testing::AllOf(testing::Gt(7000), testing::Lt(45000)));
    EXPECT_EQ(meshes[0].positions, meshes[1].positions);
}

TEST(Parametric, ASphereIsClosedAndFacesOutWhicheverWayItsParametersRun) {
    for (const double turn : {2 * pi_value, -2 * pi_value})
        expect_unit_sphere(parametric_of({"sin(v) * cos(u)", "cos(v)", "sin(v) * sin(u)"}, {0, turn}, {0, pi_value}));
}

TEST(Parametric, OnlyTheDirectionThatCurvesIsRefined) {
    // Its crests are in step with the first grid.
    const Primitive wave = parametric_of({"u", "0.01 * cos(64 * pi * u)", "v"}, {0, 1}, {0, 1}, {.tolerance = 1e-3});
    for_each_triangle(wave, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d&) {
        const Vec3f middle = (wave.positions[a] + wave.positions[b] + wave.positions[c]) / 3.F;
        ASSERT_NEAR(middle.y, 0.01 * std::cos(64 * pi_value * middle.x), 2e-3);
    });
    EXPECT_EQ(std::ranges::count(wave.uv_sets[0], 0.F, &Vec2f::x), 33);
    for (std::size_t vertex = 0; vertex < wave.positions.size(); ++vertex)
        ASSERT_EQ(wave.uv_sets[0][vertex], (Vec2f{wave.positions[vertex].x, wave.positions[vertex].z}));
}

TEST(Parametric, OneWithoutAreaOrWithoutEndIsRefused) {
    EXPECT_THAT([] { parametric_of({"u", "u", "0"}, {0, 1}, {0, 1}); }, fails_with("no area"));
    EXPECT_THAT([] { parametric_of({"u", "1 / u", "v"}, {0, 1}, {0, 1}); }, fails_with("infinite at u = 0"));
}

Scene scene_of_shape(const std::string& keys, const std::string& options = "") {
    return load(Scratch().write("shape.toml", options + "\n[[shapes]]\n" + keys));
}

TEST(FormulaShapes, SlowThreeKindsOfSphereAgreeInDepth) {
    for (const Mode mode : {Mode::raster, Mode::path}) {
        for (const char* const keys : {"type = 'sphere'", "type = 'implicit'\nformula = 'x*x + y*y + z*z - 1'",
                                       "type = 'parametric'\nx = 'sin(v)*cos(u)'\ny = 'cos(v)'\nz = 'sin(v)*sin(u)'\nu "
                                       "= [0, '2*pi']\nv = [0, 'pi']"}) {
            const Options options{
                .size = {41, 41}, .pass = {Pass::depth}, .env = EnvironmentPreset::none, .mode = mode};
            const Frame frame =
                Renderer(scene_of_shape(keys), options).render(Camera::look_at({0, 0, 5}, {}, Orthographic{2.05}));
            for (int pixel = 0; pixel < 41 * 41; ++pixel) {
                const double off_axis = 0.05 * std::hypot(pixel % 41 - 20, pixel / 41 - 20);
                if (off_axis > 0.9) continue;
                ASSERT_NEAR(frame.depth.values[pixel], 5 - std::sqrt(1 - square(off_axis)), 3e-3) << keys;
            }
        }
    }
}

TEST(FormulaShapes, ZIsUpInAFormulaIfItIsInItsFile) {
    const Scene scene = scene_of_shape("type = 'implicit'\nformula = 'z - 0.25'\nbounds = 1", "input_up = 'z'");
    const Options options{.size = {5, 5}, .pass = {Pass::position}, .env = EnvironmentPreset::none};
    const Frame frame = Renderer(scene, options).render(Camera::look_at({0, 3, 0}, {}));
    EXPECT_THAT(middle_of(frame.position), is_about({0, 0.25, 0}, 1e-4));
}

TEST(FormulaShapes, ASphereIsExactUnlessItsSegmentsAreGiven) {
    const auto exact = [](const std::string& keys) { return scene_of_shape(keys).meshes[0].primitives[0].exact; };
    EXPECT_EQ(std::get<ExactSphere>(exact("type = 'sphere'\nradius = 2")).radius, 2);
    EXPECT_EQ(exact("type = 'sphere'\nsegments = 8").index(), 0);
}

TEST(FormulaShapes, MistakesNameTheLineAndTheKey) {
    const auto loading = [](const std::string& keys) { return [keys] { scene_of_shape(keys); }; };
    EXPECT_THAT(loading("type = 'implicit'\nformula = 'x +'"), fails_with("shape.toml:4: formula: at character 4"));
    EXPECT_THAT(loading("type = 'implicit'"), fails_with("'formula' is missing"));
    EXPECT_THAT(loading("type = 'implicit'\nformula = 'x'\nbounds = [1, 0, 1]"),
                fails_with("bounds: the box is empty"));
    EXPECT_THAT(loading("type = 'parametric'\nx = 'u'\ny = 'w'\nz = 'v'"),
                fails_with("shape.toml:5: y: at character 1"));
    EXPECT_THAT(loading("type = 'parametric'\nx = 'u'\ny = '0'\nz = 'v'\nu = 1"), fails_with("u: expected two ends"));
}

}  // namespace
}  // namespace tondo::test
