#pragma once

// A material's reflectance, written by a user in GLSL:
//
//     vec3 reflectance(vec3 to_light, vec3 to_eye, vec3 normal) { return base_color / 3.14159; }
//
// The variables `base_color`, `roughness`, `metallic` and `uv` are declared for it.

#include "glsl/compile.hpp"
#include "shading/material_data.hpp"

namespace tondo::glsl {

/// It may be called from many threads at once, and copies share the code.
class ReflectanceFunction {
public:
    /// Throws `Error` if the source does not compile, or reads textures or derivatives.
    explicit ReflectanceFunction(const ShaderSource& source);

    /// Returns whether there is such a uniform.
    bool set_uniform(std::string_view name, std::span<const double> numbers);

    /// Only the lanes whose bits are set need sound values. Throws `Error` if the function does not end.
    Vec3<TwinFloats> operator()(const ReflectanceInputs<TwinFloats>& point, LaneBits lanes = ~LaneBits{0}) const {
        Vec3<TwinFloats> value{0, 0, 0};
        run(*shader_, uniforms_.data(), &point, &value, {&lanes, 1}, nullptr);
        return value;
    }

private:
    std::shared_ptr<const Shader> shader_;
    std::vector<std::int32_t> uniforms_;
};

}  // namespace tondo::glsl
