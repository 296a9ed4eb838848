#include "realtime/shader.hpp"

#include "realtime/classic_looks.hpp"
#include "realtime/extra_light.hpp"
#include "realtime/light_rig.hpp"
#include "realtime/locate.hpp"
#include "shading/scattering.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;

[[gnu::noinline]] void add_light(const Lighting::Source& source, const SurfacePoint<Twins>& surface,
                                 const Reflectance<Twins>& reflectance, Vec3<Twins>& radiance) {
    auto [to_light, distance, share] = incidence_at(source.light, surface.position);
    const bool is_lit_from_behind = reflectance.features.has(any_transmission);
    if (!any(share * (is_lit_from_behind ? 1 : dot(reflectance.normal, to_light)) > 0)) return;
    if (source.shadow.depths != nullptr) {
        const Vec3<Twins> side =
            is_lit_from_behind ? surface.normal * copysign(Twins(1), dot(surface.normal, to_light)) : surface.normal;
        share *= source.lit_share(surface.position, side, distance);
        if (!any(share > 0)) return;
    }
    radiance = radiance + scatter(reflectance, {}, to_light, TwinMask(true)).total() *
                              spread<Twins>(source.light.intensity) * share;
}

/// `open` is the share of the sky that the picture's depths leave open. An occlusion map counts where it is darker.
TONDO_KERNEL Vec3<Twins> reflect_sky(const Lighting& lighting, const MaterialPoint<Twins>& material, const Twins& open,
                                     const Reflectance<Twins>& surface) {
    Vec3<Twins> diffuse_share = splat(material.occlusion);
    Twins specular_share = material.occlusion;
    if (lighting.occlusion != nullptr) {
        diffuse_share = each(material.base_color,
                             [&](const Twins& albedo) { return min(material.occlusion, with_bounces(open, albedo)); });
        specular_share = min(material.occlusion, with_bounces(in_gloss(open, surface.cos_eye, surface.roughness),
                                                              mean_of(material.base_color)));
    }
    return reflect_environment(*lighting.environment, surface, diffuse_share, specular_share);
}

Vec3<Twins> lit_radiance(const ShadedPoints& points, const View& view, const Lighting& lighting,
                         const LightList& lights) {
    const auto& [draw, element, surface, material] = points;
    const Twins open = lighting.occlusion != nullptr ? lighting.occlusion->at(surface.position) : 1;
    const auto share = [&] { return min(material.occlusion, with_bounces(open, mean_of(material.base_color))); };
    if (is_classic(lighting.look)) return classic_radiance(points, share(), view, lighting, lights);

    const Features features = lighting.whitens ? Features() : draw.draw->material->features;
    Reflectance<Twins> reflectance;
    find_reflectance(material, features, view.to_eye(surface.position), material.extra.ior, lighting.albedos,
                     reflectance);
    reflectance.custom = draw.draw->material->custom;
    Vec3<Twins> radiance =
        material.emission + (features ? reflect_surroundings(points, share(), view, lighting, reflectance)
                                      : reflect_sky(lighting, material, open, reflectance));
    lights.for_each_near(surface.position,
                         [&](const Lighting::Source& source) { add_light(source, surface, reflectance, radiance); });
    return radiance;
}

void whiten(MaterialPoint<Twins>& material) {
    material.base_color = {1, 1, 1};
    material.emission = {0, 0, 0};
    material.metallic = material.specular_strength = 0;
}

/// How much of each pixel a line of `width` pixels along its triangle's edges covers.
Twins wire_coverage(const Barycentrics<Twins>& weights, float width) {
    const auto pixels_from = [](const Twins& weight, const Twins& per_x, const Twins& per_y) {
        return weight * inverse_sqrt(square(per_x) + square(per_y) + 1e-20F);
    };
    const auto& [at, per_x, per_y] = weights;
    const Twins nearest = min(min(pixels_from(at.x, per_x.x, per_y.x), pixels_from(at.y, per_x.y, per_y.y)),
                              pixels_from(1 - at.x - at.y, per_x.x + per_x.y, per_y.x + per_y.y));
    return clamp(width / 2 + 0.5F - nearest, 0, min(width, 1.F));
}

}  // namespace

void BatchPoints::find_surfaces(const DrawView& draw, const SurfaceNeeds& needs, const Batch& batch) {
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        locate(draw, needs, batch.elements_at(vector), batch.pixels_at(vector), surfaces[vector]);
    }
}

void BatchPoints::find_materials(const DrawView& draw, int vectors) {
    evaluate_material<Twins>(*draw.draw->material, std::span(surfaces).first(vectors), draw.needs.tangent,
                             materials.data());
}

void Shader::shade(const DrawView& draw, const Batch& batch, const View& view, const Lighting& lighting,
                   const LightList& lights, Layers& layers) {
    SurfaceNeeds needs = draw.needs;
    needs.weights = lighting.look == Shading::gouraud || lighting.look == Shading::wireframe;
    needs.frame = draw.draw->is_lit || needs.weights || needs.tangent || draw.draw->material->features;
    points_.find_surfaces(draw, needs, batch);
    points_.find_materials(draw, batch.vectors());
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        const SurfacePoint<Twins>& surface = points_.surfaces[vector];
        MaterialPoint<Twins>& material = points_.materials[vector];
        if (draw.draw->alpha_mode == AlphaMode::blend && !any(material.alpha > 0)) {
            radiances_[vector] = {0, 0, 0};
            continue;
        }
        if (lighting.whitens) whiten(material);
        // Clay ignores vertex colours, but those of triangles that need no light are baked light.
        if (!draw.draw->is_lit && draw.draw->material->workflow == Workflow::clay &&
            draw.draw->geometry->topology() == Topology::triangles)
            material.base_color = material.base_color * surface.color.xyz();
        radiances_[vector] = draw.draw->is_lit ? lit_radiance({draw, batch.elements_at(vector), surface, material},
                                                              view, lighting, lights)
                                               : material.base_color + material.emission;
        if (lighting.look == Shading::wireframe)
            radiances_[vector] = radiances_[vector] * (1 - wire_coverage(surface.weights, lighting.wire_width));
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
