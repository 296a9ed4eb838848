#include "glsl/reflectance.hpp"

#include "math/columns.hpp"
#include "math/vectors.hpp"
#include "support/scratch.hpp"

namespace tondo::glsl {
namespace {

using test::fails_with;

const ShaderSource glossy{R"(#version 330
    uniform float gain = 1.0;
    vec3 reflectance(vec3 l, vec3 v, vec3 n) {
        if (dot(l, n) <= 0.0) return vec3(0.0);
        return gain * (base_color * (1.0 - metallic) + dot(n, l + v) / roughness + vec3(uv, 0.0));
    })",
                          "glossy.glsl"};

ReflectanceInputs<TwinFloats> point_with(TwinFloats height) {
    return {.to_light = {0, height, 0},
            .to_eye = {0.5F, 0.25F, 0},
            .normal = {0, 1, 0},
            .base_color = {1, 2, 4},
            .roughness = 0.5F,
            .metallic = 0.75F,
            .uv = {10, 20}};
}

TEST(Reflectance, EachLaneReadsEveryPartOfItsPoint) {
    const Floats heights = to_float(lane_indices() - 2);
    const Vec3<TwinFloats> value = ReflectanceFunction(glossy)(point_with(TwinFloats(-heights, heights)));
    for (int lane = 0; lane < twin_lane_count; ++lane) {
        const float height = heights.get(lane % lane_count) * (lane < lane_count ? -1.F : 1.F);
        EXPECT_EQ(lane_of(value, lane), (height > 0 ? Vec3f{10.75F, 21, 1.5F} + 2 * height : Vec3f{}));
    }
}

TEST(Reflectance, TakesUniforms) {
    ReflectanceFunction function(glossy);
    EXPECT_TRUE(function.set_uniform("gain", std::array{2.0}));
    EXPECT_FALSE(function.set_uniform("loss", std::array{2.0}));
    EXPECT_EQ(lane_of(function(point_with(1.F)).z, 0), 7);
}

TEST(Reflectance, LanesThatAreOffDoNotRun) {
    const ReflectanceFunction function(
        {"vec3 reflectance(vec3 l, vec3 v, vec3 n) {\n while (l.y > 0.5) {}\n return n; }", "stuck.glsl"});
    const ReflectanceInputs<TwinFloats> point = point_with(TwinFloats(to_float(lane_indices()), Floats(1)));
    EXPECT_EQ(lane_of(function(point, 1).y, 0), 1);
    EXPECT_THAT([&] { function(point); }, fails_with("stuck.glsl:2: this loop"));
}

TEST(Reflectance, RefusesWhatAMaterialCannotGive) {
    const auto refused = [](const std::string& text, const std::string& message) {
        EXPECT_THAT([&] { ReflectanceFunction(ShaderSource{text, "bad.glsl"}); }, fails_with(message));
    };
    refused("vec3 reflectance(vec3 l, vec3 v, vec3 n) { return dFdx(n); }", "bad.glsl: a reflectance function cannot");
    refused("vec3 brdf(vec3 l, vec3 v, vec3 n) { return n; }", "reflectance(");
    refused("\nvec3 reflectance(vec3 l, vec3 v, vec3 n) { return albedo; }", "bad.glsl:2: 'albedo'");
}

}  // namespace
}  // namespace tondo::glsl
