#include "realtime/shader.hpp"

#include "realtime/extra_light.hpp"
#include "realtime/locate.hpp"
#include "shading/scattering.hpp"

namespace tondo {

void BatchPoints::find_surfaces(const DrawView& draw, const SurfaceNeeds& needs, const Batch& batch) {
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        locate(draw, needs, batch.elements_at(vector), batch.pixels_at(vector), surfaces[vector]);
    }
}

void BatchPoints::find_materials(const DrawView& draw, int vectors) {
    evaluate_material<TwinFloats>(*draw.draw->material, std::span(surfaces).first(vectors), draw.needs.tangent,
                                  materials.data());
}

namespace {

[[gnu::noinline]] void add_light(const Lighting::Source& source, const SurfacePoint<TwinFloats>& surface,
                                 const Reflectance<TwinFloats>& reflectance, Vec3<TwinFloats>& radiance) {
    auto [to_light, distance, share] = incidence_at(source.light, surface.position);
    const bool is_lit_from_behind = reflectance.features.has(any_transmission);
    if (!any(share * (is_lit_from_behind ? 1 : dot(reflectance.normal, to_light)) > 0)) return;
    if (source.shadow.depths != nullptr) {
        const Vec3<TwinFloats> side = is_lit_from_behind
                                          ? surface.normal * copysign(TwinFloats(1), dot(surface.normal, to_light))
                                          : surface.normal;
        share *= lit_share(source.shadow, surface.position, side);
        if (!any(share > 0)) return;
    }
    radiance = radiance + scatter(reflectance, {}, to_light, TwinMask(true)).total() *
                              spread<TwinFloats>(source.light.intensity) * share;
}

Vec3<TwinFloats> lit_radiance(const DrawView& draw, const SurfacePoint<TwinFloats>& surface,
                              const MaterialPoint<TwinFloats>& material, const View& view, const Lighting& lighting) {
    const Vec3<TwinFloats> to_eye =
        view.is_orthographic ? spread<TwinFloats>(convert<float>(-view.forward)) : -unit(surface.position);
    const Features features = lighting.whitens ? Features() : draw.draw->material->features;
    Reflectance<TwinFloats> reflectance;
    find_reflectance(material, features, to_eye, material.extra.ior, lighting.albedos, reflectance);
    Vec3<TwinFloats> radiance =
        material.emission + (features
                                 ? reflect_surroundings(draw, view, lighting, surface.position, material, reflectance)
                                 : reflect_environment(*lighting.environment, reflectance) * material.occlusion);
    for (const Lighting::Source& source : lighting.sources) add_light(source, surface, reflectance, radiance);
    return radiance;
}

void whiten(MaterialPoint<TwinFloats>& material) {
    material.base_color = {1, 1, 1};
    material.emission = {0, 0, 0};
    material.metallic = material.specular_strength = 0;
}

}  // namespace

void Shader::shade(const DrawView& draw, const Batch& batch, const View& view, const Lighting& lighting,
                   Layers& layers) {
    points_.find_surfaces(draw, draw.needs, batch);
    points_.find_materials(draw, batch.vectors());
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        MaterialPoint<TwinFloats>& material = points_.materials[vector];
        if (lighting.whitens) whiten(material);
        radiances_[vector] = draw.draw->is_lit ? lit_radiance(draw, points_.surfaces[vector], material, view, lighting)
                                               : material.base_color + material.emission;
    }
    deliver(batch, draw.draw->alpha_mode == AlphaMode::blend, layers);
}

void Shader::deliver(const Batch& batch, bool is_blended, Layers& layers) const {
    // No value that is negative, too large to square or not a number gets past here.
    constexpr float brightest = 1e15F;
    alignas(Floats) Vec4<Batch::Field<float>> colors;
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        const int first = vector * twin_lane_count;
        store(&colors.x[first], clamp(radiances_[vector].x, 0, brightest));
        store(&colors.y[first], clamp(radiances_[vector].y, 0, brightest));
        store(&colors.z[first], clamp(radiances_[vector].z, 0, brightest));
        if (is_blended) store(&colors.w[first], saturate(points_.materials[vector].alpha));
    }
    for (const Batch::Run& run : std::span(batch.runs).first(batch.run_count)) {
        const LaneSelection lanes(run.lanes);
        Vec4<Floats>& color = layers[run.layer].color;
        color.x = lanes.unpack(load(&colors.x[run.first]), color.x);
        color.y = lanes.unpack(load(&colors.y[run.first]), color.y);
        color.z = lanes.unpack(load(&colors.z[run.first]), color.z);
        if (is_blended) color.w = lanes.unpack(load(&colors.w[run.first]), color.w);
    }
}

}  // namespace tondo
