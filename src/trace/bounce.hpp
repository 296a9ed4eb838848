#pragma once

// One step of a path: the light that it meets, the lights that it connects to, and where it goes next.
//
// A `Sink` receives the results, each for some lanes:
//   add(path, radiance, lanes)                   light that the path has met
//   connect(path, connection, use, lanes)        light that it gets unless a shadow ray is blocked
//   guide(path, albedo, normal, lanes)           what the denoiser is to know
//   extend(path, lanes)                          a ray to trace
//   dive(path, albedo, hit, lanes)               the start of a walk below the surface

#include "trace/light_sampling.hpp"
#include "trace/path.hpp"
#include "trace/vertex.hpp"

namespace tondo {

/// Holds the light of lanes that are `indirect` to the scene's clamp.
template <Lane Float>
TONDO_KERNEL Float clamp_factor(const TraceData& scene, const Vec3<Float>& radiance, MaskOf<Float> indirect) {
    if (scene.clamp == endless) return 1;
    return select(indirect, min(Float(1), scene.clamp / largest(radiance)), Float(1));
}

/// The path's ray, which is not the camera's, has left the scene.
template <Lane Float, class Sink>
void escape(const TraceData& scene, const Path<Float>& path, const MaskOf<Float>& lanes, Sink& sink) {
    const SkySample<Float> sky = look_at_sky(scene.environment, scene.sky, path.ray.direction);
    Vec3<Float> radiance = sky.radiance * share_of(path.density, sky.density);
    for (const LightData& sun : scene.suns) {
        if (sun.radius == 0) continue;
        const SunDisc disc(sun);
        const Vec3<Float> chord = path.ray.direction - spread<Float>(sun.backward);
        radiance =
            radiance + spread<Float>(disc.radiance) * select(dot(chord, chord) < 2 * sun.radius,
                                                             share_of<Float>(path.density, disc.density), Float(0));
    }
    radiance = radiance * path.throughput;
    sink.add(path, radiance * clamp_factor(scene, radiance, as_mask(path.depth > 1)), lanes);
    sink.guide(path, sky.radiance * path.tint(), {0, 0, 0}, lanes && path.has(Path<Float>::wants_guides));
}

template <Lane Float, class Sink>
class Bounce {
public:
    /// `step` counts the rays of the path before the one that hit. `path` and `vertex` are used up. All lanes have the
    /// features and the custom function of `material`.
    Bounce(const TraceData& scene, const MaterialData& material, int step, Path<Float>& path, const Hit<Float>& hit,
           Vertex<Float>& vertex, Sink& sink)
        : scene_(scene),
          features_(material.features),
          custom_(material.custom),
          step_(step),
          path_(path),
          hit_(hit),
          vertex_(vertex),
          sink_(sink) {}

    void run(MaskOf<Float> active) {
        if (scene_.media != nullptr) absorb();
        if (features_.has(Feature::subsurface)) surface_from_below();
        meet_emission(active);
        if (features_.has(Feature::solid_glass)) meet_volume();
        find_reflectance(vertex_.material, features_, -path_.ray.direction, crossing_.eta, scene_.albedos, surface_);
        surface_.custom = custom_;
        odds_ = lobe_odds(surface_);
        leave_guides(active);

        chances_ = draw(Use::roulette);
        const MaskOf<Float> may_scatter = active && as_mask(path_.depth <= scene_.bounces);
        if (any(may_scatter)) connect_to_lights(may_scatter);
        go_on(active, may_scatter);
    }

private:
    using Int = IntOf<Float>;
    using Flags = Path<Float>;

    TONDO_KERNEL Vec2<Float> draw(Use use) const { return path_.ray.sequence.pair(use_at(use, step_)); }
    TONDO_KERNEL Vec3<Float> tree_normal() const {
        return features_.has(any_transmission | Feature::clearcoat) ? splat(Float(0)) : surface_.normal;
    }
    TONDO_KERNEL Vec3<Float> start_beside(Float offset) const { return vertex_.position + vertex_.normal * offset; }

    void absorb() {
        const Float distance = select(path_.has(Flags::is_surfacing), Float(0), hit_.distance - path_.ray.near);
        path_.throughput = path_.throughput * attenuation(scene_, path_.media.media[0], distance);
    }

    /// Light that has walked below the surface has its colour already, and leaves as from a white, matte one.
    void surface_from_below() {
        const MaskOf<Float> lanes = path_.has(Flags::is_surfacing);
        MaterialPoint<Float>& material = vertex_.material;
        ExtraValues<Float>& extra = material.extra;
        material.base_color = select(lanes, splat(Float(1)), material.base_color);
        for (Float* const value :
             {&material.metallic, &material.specular_strength, &material.emission.x, &material.emission.y,
              &material.emission.z, &extra.transmission, &extra.translucency, &extra.subsurface, &extra.coat,
              &extra.film, &extra.sheen_color.x, &extra.sheen_color.y, &extra.sheen_color.z}) {
            *value = select(lanes, Float(0), *value);
        }
        path_.clear(Flags::is_surfacing, lanes);
    }

    void meet_emission(const MaskOf<Float>& active) {
        const MaskOf<Float> lanes = active && largest(vertex_.material.emission) > 0;
        if (!any(lanes)) return;
        Vec3<Float> radiance = vertex_.material.emission * path_.throughput;
        if (const MaskOf<Float> has_rival = lanes && path_.density > 0 && as_mask(vertex_.leaf != none);
            any(has_rival)) {
            const Float chance = emitter_chance(scene_.tree, path_.ray.origin, path_.last_normal,
                                                select(has_rival, vertex_.leaf, Int(none)));
            const Float seen_area = vertex_.area * abs(dot(vertex_.normal, path_.ray.direction));
            radiance = radiance * share_of(path_.density, chance * square(hit_.distance) / (seen_area + 1e-30F));
        }
        sink_.add(path_, radiance * clamp_factor(scene_, radiance, as_mask(path_.depth > 1)), lanes);
    }

    void meet_volume() {
        const ExtraValues<Float>& extra = vertex_.material.extra;
        Float ior = extra.ior;
        if (const MaskOf<Float> disperses = extra.dispersion > 0; any(disperses)) {
            const Float band = path_.ray.sequence.pair(use_at(Use::time_and_band)).y;
            ior = dispersed_ior(ior, extra.dispersion, band);
            path_.throughput =
                select(disperses && !path_.has(Flags::has_band), path_.throughput * band_color(band), path_.throughput);
            path_.flags = select(disperses, path_.flags | Flags::has_band, path_.flags);
        }
        crossing_ = Crossing<Float>::of(scene_, path_.media, vertex_.medium, ior, vertex_.side > 0);
    }

    /// A mirror or clear glass leaves that to what is seen in it.
    void leave_guides(const MaskOf<Float>& active) {
        const MaskOf<Float> wanted = active && path_.has(Flags::wants_guides);
        if (!any(wanted)) return;
        const MaterialPoint<Float>& material = vertex_.material;
        const MaskOf<Float> lanes = wanted && !(material.roughness < 0.1F && odds_.gloss + odds_.glass > 0.6F &&
                                                largest(surface_.specular) + odds_.glass > 0.3F);
        Vec3<Float> albedo = material.base_color + material.emission;
        if (features_.has(Feature::sheen | Feature::iridescence))
            albedo = albedo + surface_.extra.sheen + surface_.specular * (1 - material.metallic);
        sink_.guide(path_, albedo * path_.tint(), material.normal, lanes);
        path_.clear(Flags::wants_guides, lanes);
    }

    void connect_to_lights(const MaskOf<Float>& active) {
        for (const LightData& sun : scene_.suns)
            connect(sample_sun(sun, path_.ray.sequence, use_at(Use::sun, step_)), Use::sun, active);
        if (scene_.sky.quads != nullptr) connect(sample_environment(scene_, draw(Use::sky)), Use::sky, active);
        if (scene_.tree.nodes != nullptr) {
            connect(sample_emitter(scene_.tree, start_beside(vertex_.margin), tree_normal(), vertex_.margin, active,
                                   draw(Use::emitter).x, draw(Use::emitter_point)),
                    Use::emitter, active);
        }
    }

    void connect(const LightSample<Float>& light, Use use, const MaskOf<Float>& active) {
        const MaskOf<Float> is_sizeless = light.density == 0;
        const Scattering<Float> scattered =
            scatter(surface_, odds_, light.to_light, is_sizeless && path_.has(Flags::is_sharp));
        const MaskOf<Float> crosses =
            MaskOf<Float>(features_.has(any_transmission)) && dot(surface_.normal, light.to_light) < 0;
        Vec3<Float> carried = path_.throughput * light.irradiance * share_of(light.density, scattered.density);
        if (scene_.media != nullptr && use == Use::emitter) {
            const Int beyond = features_.has(Feature::solid_glass) ? crossing_.beyond.media[0] : path_.media.media[0];
            carried = carried * attenuation(scene_, select(crosses, beyond, path_.media.media[0]), light.distance);
        }

        // A ray that could add little to its pixel is seldom worth tracing.
        const Vec3<Float> expected = carried * scattered.total() * light.mean;
        const Float chance = min(Float(1), largest(expected) / (0.1F * path_.brightness + 1e-30F));
        const MaskOf<Float> lanes = active && largest(expected) > 0 && chances_.y < chance;
        if (!any(lanes)) return;
        carried = carried * (clamp_factor(scene_, expected, as_mask(path_.depth > 0)) / chance);
        carried = select(as_mask(light.end.part == none), carried * light.mean, carried);

        // Near the edge of a shadow that a light of no size would draw along the facets, start from the smooth surface.
        const Float lift =
            select(is_sizeless, vertex_.lift * saturate(1.5F - 4 * dot(vertex_.normal, light.to_light)), Float(0));
        const Ray<Float> ray{start_beside(select(crosses, -vertex_.margin, vertex_.margin + lift)),
                             0,
                             light.to_light,
                             light.distance,
                             path_.ray.time,
                             path_.ray.sequence};
        sink_.connect(path_, {ray, scattered.diffuse * carried, scattered.specular * carried, light.end},
                      use_at(use, step_), lanes);
    }

    /// Light-path passes need each bounce to be either diffuse or specular, so one of the two is chosen.
    Vec3<Float> choose_event(const Scattering<Float>& weight, const MaskOf<Float>& is_event) {
        const Float diffuse_share = largest(weight.diffuse) / (largest(weight.diffuse) + largest(weight.specular));
        const MaskOf<Float> is_diffuse = draw(Use::event).x < diffuse_share;
        const Vec4<Int> next = Gather<Int>(path_.state << 2).ints(scene_.path_states);
        path_.state = select(is_event, select(is_diffuse, next.x, next.y), path_.state);
        return select(is_diffuse, weight.diffuse / diffuse_share, weight.specular / (1 - diffuse_share));
    }

    /// Guides follow only the strongest lobe of glass or a mirror, or they would be as noisy as the picture.
    MaskOf<Float> is_side_track(const ScatteringSample<Float>& sample) const {
        const MaskOf<Float> is_matte = largest(sample.weight.diffuse) > largest(sample.weight.specular);
        MaskOf<Float> mostly_crosses = odds_.glass > 0.5F;
        if (features_.has(Feature::solid_glass))
            mostly_crosses = mostly_crosses && dielectric_reflectance(surface_.cos_eye, crossing_.eta) < 0.7F;
        return is_matte || (mostly_crosses && !sample.crosses);
    }

    /// Russian roulette: the chance that the path goes on. Its throughput counts against what it was after the first
    /// rough bounce, since noise shows against the pixel's own brightness.
    TONDO_KERNEL Float survival() {
        Float strength = largest(path_.throughput);
        if (scene_.media != nullptr) strength *= square(fetch<Medium, Float>(scene_.media, path_.media.media[0]).ior);
        const MaskOf<Float> is_sharp = path_.has(Flags::is_sharp);
        path_.first_strength = select(is_sharp, max(strength, 0.01F), path_.first_strength);
        return min(Float(1), 2 * strength / path_.first_strength);
    }

    void go_on(const MaskOf<Float>& active, const MaskOf<Float>& may_scatter) {
        const ScatteringSample<Float> sample = sample_scattering(surface_, odds_, draw(Use::direction), chances_.y);
        const MaskOf<Float> is_event = !sample.is_straight && !sample.dives;
        const MaskOf<Float> is_smooth = sample.weight.density == 0;
        path_.throughput = path_.throughput * (scene_.path_states != nullptr ? choose_event(sample.weight, is_event)
                                                                             : sample.weight.total());
        if (features_.has(Feature::solid_glass))
            path_.media = MediumStack<Float>::either(sample.crosses && is_event, crossing_.beyond, path_.media);

        const Float chance = survival();
        const MaskOf<Float> lanes =
            (may_scatter || (active && sample.is_straight)) && largest(path_.throughput) > 0 && chances_.x < chance;
        path_.throughput = path_.throughput * (1 / chance);
        path_.depth = select(is_event, path_.depth + 1, path_.depth);
        path_.clear(Flags::is_sharp, !is_smooth || sample.dives);
        if (any(path_.has(Flags::wants_guides))) path_.clear(Flags::wants_guides, is_side_track(sample));

        // Through thin glass the same ray goes on, as a shadow ray would, so the two still share their lights.
        Ray<Float>& ray = path_.ray;
        ray.origin = select(sample.is_straight, ray.origin,
                            start_beside(select(sample.crosses, -vertex_.margin, vertex_.margin)));
        ray.direction = select(sample.is_straight, ray.direction, sample.direction);
        ray.near = select(sample.is_straight, hit_.distance * (1 + 0x1p-18F) + vertex_.margin, Float(0));
        path_.density = select(sample.is_straight, path_.density, sample.weight.density);
        if (scene_.tree.nodes != nullptr)
            path_.last_normal = select(sample.is_straight, path_.last_normal, tree_normal());

        if (any(lanes && sample.dives)) sink_.dive(path_, vertex_.material.base_color, hit_, lanes && sample.dives);
        sink_.extend(path_, lanes && !sample.dives);
    }

    const TraceData& scene_;
    Features features_;
    const CustomReflectance* custom_;
    int step_;
    Path<Float>& path_;
    const Hit<Float>& hit_;
    Vertex<Float>& vertex_;
    Sink& sink_;

    Crossing<Float> crossing_;
    Reflectance<Float> surface_;
    LobeOdds<Float> odds_;
    Vec2<Float> chances_;  ///< For the roulette of the path, and for that of its shadow rays.
};

}  // namespace tondo
