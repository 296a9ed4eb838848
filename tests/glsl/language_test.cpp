#include <cmath>

#include "base/fail.hpp"
#include "glsl/compile.hpp"
#include "glsl/uniforms.hpp"
#include "support/scratch.hpp"

namespace tondo::glsl {
namespace {

using test::fails_with;
using testing::ElementsAre;

constexpr int lanes = 8;
using Values = std::array<float, lanes>;
constexpr Values counting{0, 1, 2, 3, 4, 5, 6, 7};

std::shared_ptr<const Shader> compile_text(const std::string& text) {
    return compile({{text, "test.frag"}, Stage::fragment, lanes});
}

/// Runs GLSL that defines `float f(float x)`.
Values evaluate(const std::string& function, const Values& arguments = counting) {
    const auto shader = compile_text(function + "\nin float x; out float y; void main() { y = f(x); }");
    Values results{};
    std::array<std::uint32_t, 1> all{(1U << lanes) - 1};
    run(*shader, shader->initial_uniforms.data(), arguments.data(), results.data(), all, nullptr);
    return results;
}

void expect_close(const std::string& expression, double (*exact)(double), const Values& arguments) {
    const Values results = evaluate("float f(float x) { return " + expression + "; }", arguments);
    for (int lane = 0; lane < lanes; ++lane) {
        const double expected = exact(arguments[lane]);
        EXPECT_NEAR(results[lane], expected, 1e-6 * std::max(std::abs(expected), 1.0))
            << expression << " of " << arguments[lane];
    }
}

TEST(Glsl, ElementaryFunctionsAreAccurate) {
    constexpr Values wide{-1000.3F, -7, -1.5F, 0, 1e-3F, 0.8F, 3.1F, 250};
    constexpr Values positive{1e-20F, 0.01F, 0.7F, 1, 1.42F, 2, 77, 1e20F};
    constexpr Values unit{-1, -0.9F, -0.4F, 0, 0.1F, 0.5F, 0.99F, 1};
    expect_close("sin(x)", std::sin, wide);
    expect_close("cos(x)", std::cos, wide);
    expect_close("atan(x)", std::atan, wide);
    expect_close("tanh(x)", std::tanh, wide);
    expect_close("atan(x, -2.0)", [](double x) { return std::atan2(x, -2); }, wide);
    expect_close("log2(x)", std::log2, positive);
    expect_close("asin(x)", std::asin, unit);
    expect_close("acos(x)", std::acos, unit);
    expect_close("exp(3.0 * x)", [](double x) { return std::exp(3 * x); }, unit);
    expect_close("pow(x, 0.1)", [](double x) { return std::pow(x, 0.1); }, counting);
    expect_close("pow(x, 11.0)", [](double x) { return std::pow(x, 11); }, unit);
}

TEST(Glsl, EachLaneTakesItsOwnWayThroughLoops) {
    EXPECT_THAT(evaluate(R"(float f(float x) {
        int sum = 0, i;
        for (i = 0; i < 6; ++i) {
            if (i == int(x)) continue;
            if (i > 8 - int(x)) break;
            if (x == 2.0 && i == 3) return -1.0;
            sum += i;
        }
        return float(100 * i + sum);
    })"),
                ElementsAre(615, 614, -1, 612, 506, 406, 303, 201));
}

TEST(Glsl, ConstantsThatOnlySomeLanesAssignAreNotSharedWithOthers) {
    EXPECT_THAT(evaluate("float f(float x) { float k = 1.0; if (x > 5.0) k = 2.0; return k; }"),
                ElementsAre(1, 1, 1, 1, 1, 1, 2, 2));
    EXPECT_THAT(evaluate(R"(float f(float x) {
        float turns = 0.0, seen = 0.0;
        for (int i = 0; i < 4; ++i) if (float(i) >= x) { turns += 1.0; seen = turns + 0.0 * x; }
        return seen;
    })"),
                ElementsAre(4, 3, 2, 1, 0, 0, 0, 0));
}

TEST(Glsl, SwitchesFallThroughInTheOrderOfTheSource) {
    EXPECT_THAT(evaluate(R"(float f(float x) {
        float r = 0.0;
        switch (int(x) - 1) { case 3: r += 1.0; default: r += 10.0; case -1: r += 100.0; break; case 1: case 2: return 5.0; }
        return r;
    })"),
                ElementsAre(100, 110, 5, 5, 111, 110, 110, 110));
}

TEST(Glsl, TheRightSideOfAndRunsOnlyWhereNeeded) {
    EXPECT_THAT(evaluate(R"(bool bump(inout float n) { n += 10.0; return true; }
        float f(float x) { float n = 0.0; return x > 4.0 && bump(n) || x < 1.0 ? n + 1.0 : n; })"),
                ElementsAre(1, 0, 0, 0, 0, 11, 11, 11));
}

TEST(Glsl, TheCounterOfALoopThatLanesLeaveEarlyStaysUniform) {
    // Only a uniform value may choose a sampler.
    const auto source = [](const std::string& index) {
        return "#version 400\nuniform sampler2D maps[4]; in float x; out vec4 y; void main() { if (x > 0.0) "
               "for (int i = 0; i < 4; ++i) { if (y.r > x) break; y += texture(maps[" +
               index + "], vec2(x)); } }";
    };
    EXPECT_EQ(compile_text(source("i"))->sampler_count, 4);
    EXPECT_THAT([&] { compile_text(source("int(x)")); }, fails_with("test.frag:2: the index of an array of samplers"));
}

TEST(Glsl, IndicesOutOfRangeStayWithinTheirArrays) {
    constexpr Values wild{-1e30F, -1, 0, 1, 2, 3, 1e6F, NAN};
    const Values results = evaluate(R"(
        struct Guarded { float before, values[3], after; };
        uniform float table[2] = float[](1.0, 2.0);
        float f(float x) {
            Guarded g = Guarded(100.0, float[](0.0, 0.0, 0.0), 200.0);
            g.values[int(x)] = 10.0;
            return g.before + g.after + g.values[0] + g.values[1] + g.values[2] + table[int(x)] * vec2(1.0)[int(x)];
        })",
                                    wild);
    EXPECT_THAT(results, testing::Each(testing::AnyOf(311, 312)));
}

TEST(Glsl, IntegerDivisionNeverTraps) {
    const Values results = evaluate(
        "uniform int zero = 0, least = -2147483647 - 1;\n"
        "float f(float x) { return x > 6.5 ? float(7 / zero + least / (zero - 1)) : float(7 / int(x)); }");
    EXPECT_THAT(std::span(results).subspan(1, 6), ElementsAre(7, 3, 2, 1, 1, 1));
}

TEST(Glsl, AnEndlessLoopIsStoppedAndNamed) {
    EXPECT_THAT([] { evaluate("float f(float x) {\n\n  while (x > 6.0) x += 0.0;\n  return x; }"); },
                fails_with("test.frag:3: this loop does not seem to end"));
    EXPECT_THAT([] { evaluate("float f(float x) {\n  for (;;) {}\n  return x; }"); },
                fails_with("test.frag:2: this loop"));
}

TEST(Glsl, ALongLoopIsNotStopped) {
    EXPECT_EQ(evaluate("float f(float x) { for (int i = 0; i < 2000000; ++i) x += 1.0; return x; }")[3], 2000003);
}

TEST(Glsl, ErrorsGiveTheFileTheLineAndTheCause) {
    const auto refused = [](const std::string& text, const std::string& message) {
        EXPECT_THAT([&] { compile_text(text); }, fails_with(message));
    };
    refused("#version 330\r\n\r\nvoid main() { missing = 1.0; }", "test.frag:3: 'missing' : undeclared identifier");
    refused("void main() {\n float x = 1.0\n}", "test.frag:3: syntax error");
    refused("", "test.frag: Linking fragment stage: Missing entry point");
    refused("int f(int n) { return n > 0 ? f(n - 1) : 0; } void main() { f(3); }", "Recursion");
    refused("uniform sampler3D volume; void main() {}", "test.frag: textures are 2D or cubes");
    refused("#version 400\nout int y;\nvoid main() { y = bitCount(y); }", "test.frag:3: this is not in GLSL 330");
    refused(std::string("\xFF\xFE#\0v\0", 6), "test.frag: this is not text");
}

TEST(Glsl, ShadersThatWouldExhaustMemoryAreRefusedSlow) {
    EXPECT_THAT([] { evaluate("float f(float x) { float a[50000]; return a[int(x)]; }"); }, fails_with("at most 8192"));
    EXPECT_THAT([] { evaluate("float f(float x) { float a[2000000000]; return a[0]; }"); },
                fails_with("at most 65536"));
    std::string sum = "float f(float x) { return x";
    for (int term = 0; term < 50000; ++term) sum += "\n+ x";
    EXPECT_THAT([&] { evaluate(sum + "; }"); }, fails_with("nested too deeply"));
    std::string doubling = "float f0(float x) { return sin(x); }";
    for (int level = 1; level < 40; ++level) {
        doubling += formatted("float f{0}(float x) {{ return f{1}(f{1}(x)); }}", level, level - 1);
    }
    EXPECT_THAT([&] { evaluate(doubling + "float f(float x) { return f39(x); }"); }, fails_with("too large"));
}

TEST(Glsl, FilesAsPeopleSaveThemCompile) {
    for (const std::string start :
         {"\xEF\xBB\xBF#version 330 core\r\n", "// \xC3\xA9\n#version 150\n", "#version 410\n", "\t"}) {
        EXPECT_EQ(evaluate(start + "float f(float x) {\r\n\treturn 2.0 * x; } // no line end")[3], 6) << start;
    }
    const auto old = compile_text(
        "#version 120\nvarying vec2 uv; uniform sampler2D map;\n"
        "void main() { gl_FragColor = texture2D(map, uv); }");
    EXPECT_NE(find_used_port(old->outputs, "gl_FragColor"), nullptr);
}

TEST(Glsl, BlocksFollowStd140) {
    const auto shader = compile_text(
        "struct S { vec2 a; bool b; };\n"
        "uniform Block { float f; vec3 v; float g; mat2 m; float list[2]; S s[2]; int last; };\n"
        "void main() {}");
    const auto offset = [&](const char* name) { return find_port(shader->uniforms, name)->layout.offset; };
    EXPECT_THAT((std::array{offset("v"), offset("g"), offset("m"), offset("list"), offset("s[1].b"), offset("last")}),
                ElementsAre(16, 28, 32, 64, 120, 128));
}

TEST(Glsl, CompiledCodeIsKeptAndADamagedCacheIsHarmless) {
    const test::Scratch scratch;
    setenv("TONDO_CACHE", scratch.folder().c_str(), 1);
    EXPECT_EQ(compile_text("void main() {}"), compile_text("void main() {}"));
    std::filesystem::remove_all(scratch / "shaders");

    // Comments change the source, so the process's own memory of it does not serve, but they leave the code alone.
    const std::string function = "float f(float x) { return x + 41.0; }";
    EXPECT_EQ(evaluate(function)[1], 42);
    const std::filesystem::path file = *std::filesystem::directory_iterator(scratch / "shaders");
    const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
    std::filesystem::last_write_time(file, long_ago);
    EXPECT_EQ(evaluate(function + "// again")[1], 42);
    EXPECT_EQ(std::filesystem::last_write_time(file), long_ago);

    std::filesystem::resize_file(file, 100);
    EXPECT_EQ(evaluate(function + "// and again")[1], 42);
    EXPECT_GT(std::filesystem::file_size(file), 100);
    setenv("TONDO_CACHE", "", 1);
}

}  // namespace
}  // namespace tondo::glsl
