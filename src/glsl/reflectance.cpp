#include "glsl/reflectance.hpp"

#include "base/fail.hpp"
#include "glsl/uniforms.hpp"

namespace tondo::glsl {
namespace {

constexpr const char* prologue = "vec3 base_color; float roughness, metallic; vec2 uv;";

/// The block is a `ReflectanceInputs`, slot for slot.
constexpr const char* epilogue = R"(
in TondoPoint { vec3 to_light, to_eye, normal, base_color; float roughness, metallic; vec2 uv; } tondo_point;
out vec3 tondo_value;
vec3 reflectance(vec3 to_light, vec3 to_eye, vec3 normal);
void main() {
    base_color = tondo_point.base_color;
    roughness = tondo_point.roughness;
    metallic = tondo_point.metallic;
    uv = tondo_point.uv;
    tondo_value = reflectance(tondo_point.to_light, tondo_point.to_eye, tondo_point.normal);
})";

}  // namespace

ReflectanceFunction::ReflectanceFunction(const ShaderSource& source)
    : shader_(compile({source, Stage::fragment, twin_lane_count, prologue, epilogue})),
      uniforms_(shader_->initial_uniforms) {
    if (shader_->input_slots * sizeof(TwinFloats) != sizeof(ReflectanceInputs<TwinFloats>) ||
        shader_->outputs.size() != 1 || shader_->sampler_count > 0 || shader_->uses_derivatives || shader_->discards) {
        fail("{}: a reflectance function cannot have inputs, outputs, samplers, derivatives or discard", source.name);
    }
}

bool ReflectanceFunction::set_uniform(std::string_view name, std::span<const double> numbers) {
    const UniformPlace place = find_uniform(*shader_, name);
    if (place.port != nullptr) within(shader_->name, [&] { write_uniform(place, numbers, uniforms_); });
    return place.port != nullptr;
}

}  // namespace tondo::glsl
