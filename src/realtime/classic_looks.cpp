#include "realtime/classic_looks.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;
using Rgb = Vec3<Twins>;

/// What one light of unit intensity gives to the diffuse colour and to the specular colour.
struct Terms {
    Twins diffuse, specular;
};

/// Phong's lobe, as wide as a GGX lobe of this roughness, and scaled to keep its energy.
Terms phong_terms(const LightData& light, const View& view, const Vec3<Twins>& position, const Vec3<Twins>& normal,
                  const Twins& roughness) {
    const Incidence<Twins> incidence = incidence_at(light, position);
    const Twins irradiance = incidence.falloff * saturate(dot(normal, incidence.to_light));
    const Twins shininess = clamp(0.5F / square(square(roughness)), 1, 2000);
    const Twins alignment = dot(mirrored(incidence.to_light, normal), view.to_eye(position));
    return {irradiance / pi, irradiance * (shininess + 2) / (2 * pi) * power(alignment, shininess)};
}

/// The corners of each point's triangle.
struct Corners {
    std::array<Vec3<Twins>, 3> positions, normals;
    std::array<Twins, 3> weights;

    explicit Corners(const ShadedPoints& points) {
        const DrawView& draw = points.draw;
        const Triangle<Twins> triangle(draw.mesh, points.element - draw.draw->first_element);
        const std::array<Vec2<Twins>, 3> places{{{0, 0}, {1, 0}, {0, 1}}};
        for (std::size_t corner = 0; corner < 3; ++corner) {
            SurfacePoint<Twins> point;
            interpolate_surface<Twins>(draw.mesh.layout, draw.placement, {}, triangle, triangle.row(0),
                                       {places[corner], {0, 0}, {0, 0}}, points.surface.side, point);
            positions[corner] = point.position;
            normals[corner] = point.normal;
        }
        const Vec2<Twins>& at = points.surface.weights.at;
        weights = {1 - at.x - at.y, at.x, at.y};
    }
};

Rgb ramp_color(std::span<const Vec4f> ramp, const Twins& light) {
    const auto steps = static_cast<int>(ramp.size());
    return Gather<TwinInts>(min(to_int(saturate(light) * to_float(steps)), steps - 1) << 2).floats(ramp.data()).xyz();
}

}  // namespace

Rgb classic_radiance(const ShadedPoints& points, const TwinFloats& open, const View& view, const Lighting& lighting,
                     const LightList& lights) {
    const auto& [draw, element, surface, material] = points;
    std::optional<Corners> corners;
    if (lighting.look == Shading::gouraud) corners.emplace(points);
    Rgb diffuse = spread<Twins>(lighting.ambient) * open;
    Rgb specular{0, 0, 0};
    lights.for_each_near(surface.position, [&](const Lighting::Source& source) {
        const Incidence<Twins> incidence = incidence_at(source.light, surface.position);
        const Twins lit = source.shadow.depths == nullptr
                              ? 1
                              : source.lit_share(surface.position, surface.normal, incidence.distance);
        const Rgb intensity = spread<Twins>(source.light.intensity);
        if (lighting.look == Shading::toon) {
            const Twins facing = select(lit > 0.5F, dot(material.normal, incidence.to_light), Twins(0));
            diffuse = diffuse + intensity * ramp_color(lighting.ramp, facing) * (incidence.falloff / pi);
            return;
        }
        Terms terms = corners ? Terms{0, 0}
                              : phong_terms(source.light, view, surface.position, material.normal, material.roughness);
        for (std::size_t corner = 0; corners && corner < 3; ++corner) {
            const Terms there = phong_terms(source.light, view, corners->positions[corner], corners->normals[corner],
                                            material.roughness);
            terms = {terms.diffuse + there.diffuse * corners->weights[corner],
                     terms.specular + there.specular * corners->weights[corner]};
        }
        diffuse = diffuse + intensity * (terms.diffuse * lit);
        specular = specular + intensity * (terms.specular * lit);
    });
    const Rgb specular_color =
        mix(material.specular * material.specular_strength, material.base_color * Twins(0.5F), material.metallic);
    const Twins matte = lighting.look == Shading::toon ? 1 : 1 - 0.5F * material.metallic;
    return material.emission + material.base_color * diffuse * matte + specular_color * specular;
}

std::vector<Vec4f> toon_ramp(const Options& options) {
    std::vector<Vec4f> ramp;
    if (options.toon_ramp.empty()) {
        for (int step = 0; step < options.toon_steps; ++step)
            ramp.push_back(Vec4f{1, 1, 1, 0} * (to_float(step) / to_float(options.toon_steps - 1)));
        return ramp;
    }
    const Image<float> picture = read_radiance(options.toon_ramp);
    for (int x = 0; x < picture.size.width; ++x) {
        const float* const rgb = picture.at(x, picture.size.height / 2);
        ramp.push_back({rgb[0], rgb[1], rgb[2], 0});
    }
    return ramp;
}

PlainLight::PlainLight(const EnvironmentData& environment, bool wants_key) : ambient(environment.tint) {
    if (environment.levels == nullptr) return;
    constexpr int count = 512;
    Vec3f mean{};
    Vec3f brightest{};
    Vec3f towards{0, 1, 0};
    for (int index = 0; index < count; ++index) {
        const Vec3f direction =
            on_cap<float>({to_float(index) / std::numbers::phi_v<float>, (to_float(index) + 0.5F) / count}, 2);
        const Vec3f radiance = diffuse_radiance(environment, direction) * environment.tint;
        mean = mean + radiance / count;
        if (luminance(radiance) > luminance(brightest)) std::tie(brightest, towards) = std::pair(radiance, direction);
    }
    ambient = wants_key ? mean * 0.5F : mean;
    const Vec3f rest = each(brightest - ambient, [](float value) { return max(value, 0.F); });
    if (wants_key)
        key = {.light = {.type = LightType::directional, .color = rest, .intensity = pi},
               .backward = convert<double>(towards)};
}

}  // namespace tondo
