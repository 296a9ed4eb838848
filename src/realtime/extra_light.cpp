#include "realtime/extra_light.hpp"

#include "shading/scattering.hpp"

namespace tondo {
namespace {

using Rgb = Vec3<TwinFloats>;

class Surroundings {
public:
    Surroundings(const DrawView& draw, const View& view, const Lighting& lighting, const Vec3<TwinFloats>& position,
                 const MaterialPoint<TwinFloats>& material, const Reflectance<TwinFloats>& surface)
        : draw_(draw), view_(view), lighting_(lighting), position_(position), material_(material), surface_(surface) {}

    Rgb reflected() const {
        const ExtraLobes<TwinFloats>& lobes = surface_.extra;
        Rgb gloss = surface_.specular;
        if (has(Feature::solid_glass)) gloss = gloss + glass_albedo() * lobes.glass_share;
        Rgb sum = (surface_.diffuse + lobes.sheen * TwinFloats(0.5F)) * sky(surface_.normal, 1) + gloss * in_gloss();
        if (has(Feature::sheen))
            sum = sum + lobes.sheen *
                            sky(mirrored(surface_.to_eye, surface_.normal), max(lobes.sheen_roughness, 0.6F)) *
                            TwinFloats(0.5F);
        if (has(Feature::clearcoat)) sum = sum + in_lobe(lobes.coat_normal, lobes.coat_roughness) * lobes.coat;
        if (has(Feature::translucency)) sum = sum + lobes.translucent * sky(-surface_.normal, 1);
        return sum;
    }

    /// For a lobe of unknown shape: a fixed set of directions, each into a blurred environment.
    Rgb by_sampling() const {
        constexpr int count = 32;
        const LobeOdds<TwinFloats> odds = lobe_odds(surface_);
        Rgb sum{0, 0, 0};
        for (int index = 0; index < count; ++index) {
            const Vec2<TwinFloats> u{
                (to_float(index) + 0.5F) / count,
                (to_float(index * 7 % (count / 2)) + (index < count / 2 ? 0.25F : 0.75F)) * (2.F / count)};
            const ScatteringSample<TwinFloats> sample = sample_scattering<TwinFloats>(surface_, odds, u, 0);
            sum = sum +
                  sample.weight.total() * sky(sample.direction, index < count / 2 ? 0.7F * surface_.roughness : 0.6F);
        }
        return sum / TwinFloats(count);
    }

    Rgb through_glass() const {
        const ExtraLobes<TwinFloats>& lobes = surface_.extra;
        if (has(Feature::thin_glass)) return lobes.glass * seen_along(-surface_.to_eye, 0);

        const ExtraValues<TwinFloats>& values = material_.extra;
        const TwinFloats depth = values.thickness * static_cast<float>(draw_.draw->mesh_unit);
        const auto seen_for = [&](const TwinFloats& ior) {
            return seen_along(refracted(surface_.to_eye, surface_.normal, ior),
                              depth * static_cast<float>(1 / view_.space.unit));
        };
        Rgb seen = seen_for(values.ior);
        if (any(values.dispersion > 0)) {
            const TwinFloats half_spread = (values.ior - 1) * values.dispersion * 0.025F;
            seen = {seen_for(values.ior - half_spread).x, seen.y, seen_for(values.ior + half_spread).z};
        }
        const Rgb left = each(spread<TwinFloats>(draw_.draw->material->absorption) * -depth, exponential<TwinFloats>);
        // The tint counts on the way in and on the way out.
        return lobes.glass * lobes.glass * left * seen * (lobes.glass_share * (1 - largest(glass_albedo())));
    }

    /// A narrow and a wide blur of the light on the surface stand in for the walk's long tail.
    Rgb from_below() const {
        const Vec3<TwinFloats> projected = Affine(view_.projection).point(position_);
        const TwinFloats pixels_per_unit =
            view_.focal_length() * static_cast<float>(1 / view_.space.unit) / (view_.is_orthographic ? 1 : projected.z);
        Rgb light;
        for (int channel = 0; channel < 3; ++channel) {
            const TwinFloats radius = pixels_per_unit * draw_.draw->material->subsurface_radius[channel];
            const Vec4<TwinFloats> sum = lighting_.below_surfaces->at(pixel_of(position_), radius) +
                                         lighting_.below_surfaces->at(pixel_of(position_), 4 * radius);
            light[channel] = select(sum.w > 1e-6F, sum.xyz()[channel] / sum.w, sky(surface_.normal, 1)[channel]);
        }
        return material_.base_color * light * surface_.extra.subsurface;
    }

private:
    bool has(Features features) const { return surface_.features.has(features); }

    Rgb sky(const Vec3<TwinFloats>& direction, const TwinFloats& roughness) const {
        const EnvironmentData& environment = *lighting_.environment;
        const Rgb tint = spread<TwinFloats>(environment.tint);
        return environment.levels == nullptr ? tint : tint * glossy_radiance(environment, direction, roughness);
    }

    Rgb in_lobe(const Vec3<TwinFloats>& normal, const TwinFloats& roughness) const {
        return sky(dominant_direction(normal, surface_.to_eye, abs(dot(normal, surface_.to_eye)), roughness),
                   roughness);
    }

    /// A stretched lobe is read as a row of round ones, at even steps through the slopes of its facets.
    Rgb in_gloss() const {
        if (!has(Feature::anisotropy)) return in_lobe(surface_.normal, surface_.roughness);
        const ExtraLobes<TwinFloats>& lobes = surface_.extra;
        const TwinFloats alpha = max(square(surface_.roughness), 0.15F * lobes.alpha_along);
        const Vec3<TwinFloats> tilt = lobes.grain * sqrt(saturate(square(lobes.alpha_along) - square(alpha)));
        constexpr std::array slopes{-0.8F, -0.42F, -0.13F, 0.13F, 0.42F, 0.8F};
        Rgb sum{0, 0, 0};
        for (const float slope : slopes)
            sum = sum + in_lobe(unit(surface_.normal + tilt * TwinFloats(slope)), sqrt(alpha));
        return sum / TwinFloats(slopes.size());
    }

    Rgb glass_albedo() const {
        return surface_.extra.glass_fresnel.albedo(lighting_.albedos.ggx(surface_.cos_eye, surface_.roughness));
    }

    Vec2<TwinFloats> pixel_of(const Vec3<TwinFloats>& point) const {
        const Vec3<TwinFloats> projected = Affine(view_.projection).point(point);
        return Vec2<TwinFloats>{projected.x, projected.y} / (view_.is_orthographic ? 1 : max(projected.z, 1e-9F));
    }

    /// What lies behind the point that is `distance` along `direction`, or else the sky that way.
    Rgb seen_along(const Vec3<TwinFloats>& direction, const TwinFloats& distance) const {
        // Refraction spreads light less than reflection off the same facets does.
        const TwinFloats roughness = surface_.extra.glass_roughness * (has(Feature::solid_glass) ? 0.6F : 1.F);
        const Vec4<TwinFloats> scene = lighting_.behind_glass->at(
            pixel_of(position_ + direction * distance), square(roughness) * (0.25F * to_float(view_.size.height)));
        return scene.xyz() + sky(direction, roughness) * (1 - scene.w);
    }

    const DrawView& draw_;
    const View& view_;
    const Lighting& lighting_;
    const Vec3<TwinFloats>& position_;
    const MaterialPoint<TwinFloats>& material_;
    const Reflectance<TwinFloats>& surface_;
};

}  // namespace

Rgb reflect_surroundings(const ShadedPoints& points, const TwinFloats& open, const View& view, const Lighting& lighting,
                         const Reflectance<TwinFloats>& surface) {
    const Surroundings surroundings(points.draw, view, lighting, points.surface.position, points.material, surface);
    Rgb radiance =
        (surface.features.has(Feature::custom) ? surroundings.by_sampling() : surroundings.reflected()) * open;
    if (surface.features.has(any_glass)) radiance = radiance + surroundings.through_glass();
    if (surface.features.has(Feature::subsurface)) radiance = radiance + surroundings.from_below();
    return radiance;
}

}  // namespace tondo
