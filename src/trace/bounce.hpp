#pragma once

// One step of a path from the eye: the light that it meets, the lights that it connects to, and where it goes next.
//
// A `Sink` receives the results, each for some lanes:
// - add(path, radiance, lanes): light that the path has met.
// - connect(path, connection, light, lanes): light that it gets unless a shadow ray is blocked.
//   `light` counts as in `use_of_light`.
// - guide(path, albedo, normal, lanes): what the denoiser is to know.
// - extend(path, lanes): a ray to trace.
// - dive(path, albedo, hit, lanes): the start of a walk below the surface.
//
// It may also have `rivals()`, which gives the `Rivals` of a mode that traces from the lights too, or null.

#include "trace/site.hpp"

namespace tondo {

/// Calls `work` with the sink's rivals, if it has any.
template <class Sink, class Work>
TONDO_KERNEL void with_rivals(Sink& sink, const Work& work) {
    if constexpr (requires { sink.rivals(); }) {
        if (sink.rivals() != nullptr) work(*sink.rivals());
    }
}

/// Holds the light of lanes that are `indirect` to the scene's clamp.
template <Lane Float>
TONDO_KERNEL Float clamp_factor(const TraceData& scene, const Vec3<Float>& radiance, MaskOf<Float> indirect) {
    if (scene.clamp == endless) return 1;
    return select(indirect, min(Float(1), scene.clamp / largest(radiance)), Float(1));
}

/// The path's ray, which is not the camera's, has left the scene.
template <Lane Float, class Sink>
TONDO_SHARED void escape(const TraceData& scene, const Path<Float>& path, const MaskOf<Float>& lanes, Sink& sink) {
    const SkySample<Float> sky = look_at_sky(scene.environment, scene.sky, path.ray.direction);
    Float rest = 0;
    with_rivals(sink, [&](const auto& rivals) { rest = rivals.at_sky(path, sky.density); });
    Vec3<Float> radiance = sky.radiance * share_of(path.density, sky.density, rest);
    for (const LightData& sun : scene.suns) {
        if (sun.radius == 0) continue;
        const SunDisc disc(sun);
        const Vec3<Float> chord = path.ray.direction - spread<Float>(sun.backward);
        with_rivals(sink, [&](const auto& rivals) { rest = rivals.at_sun(path, sun); });
        radiance = radiance + spread<Float>(disc.radiance) * select(dot(chord, chord) < 2 * sun.radius,
                                                                    share_of<Float>(path.density, disc.density, rest),
                                                                    Float(0));
    }
    radiance = radiance * path.throughput;
    sink.add(path, radiance * clamp_factor(scene, radiance, as_mask(path.depth > 1)), lanes);
    sink.guide(path, sky.radiance * path.tint(), {0, 0, 0}, lanes && path.has(Path<Float>::wants_guides));
}

template <Lane Float, class Sink>
class Bounce {
public:
    /// The site's path and vertex are used up.
    TONDO_SHARED Bounce(Site<Float>& site, Sink& sink)
        : site_(site),
          scene_(site.scene),
          path_(site.path),
          surface_(site.outlook.surface),
          odds_(site.outlook.odds),
          sink_(sink) {}

    TONDO_SHARED void run(MaskOf<Float> active) {
        site_.absorb();
        const MaskOf<Float> is_surfacing = path_.has(Flags::is_surfacing);
        if (site_.has(Feature::subsurface)) surface_from_below(is_surfacing);
        with_rivals(sink_, [&](auto& rivals) { rivals.arrive(site_, is_surfacing); });
        meet_emission(active);
        site_.look();
        with_rivals(sink_, [&](auto& rivals) { rivals.look(site_); });
        leave_guides(active);
        chances_ = site_.draw(Use::roulette);

        const MaskOf<Float> may_scatter = active && as_mask(path_.depth <= scene_.bounces);
        if (any(may_scatter)) connect_to_lights(may_scatter);
        go_on(active, may_scatter);
    }

private:
    using Int = IntOf<Float>;
    using Flags = Path<Float>;

    TONDO_SHARED void meet_emission(const MaskOf<Float>& active) {
        const Vec3<Float>& emission = site_.vertex.material.emission;
        const MaskOf<Float> lanes = active && largest(emission) > 0;
        if (!any(lanes)) return;
        Float rest = 0;
        with_rivals(sink_, [&](const auto& rivals) { rest = rivals.at_emitter(site_); });
        const Vec3<Float> radiance =
            emission * path_.throughput * share_of(path_.density, site_.emitter_density(lanes), rest);
        sink_.add(path_, radiance * clamp_factor(scene_, radiance, as_mask(path_.depth > 1)), lanes);
    }

    /// A path from a light cannot know how the eye will bend the normal, so rivals go without one.
    TONDO_KERNEL Vec3<Float> tree_normal() const {
        bool is_lit_all_round = site_.has(any_transmission | Feature::clearcoat);
        with_rivals(sink_, [&](const auto& /*rivals*/) { is_lit_all_round = true; });
        return is_lit_all_round ? splat(Float(0)) : surface_.normal;
    }

    /// Light that has walked below the surface has its colour already, and leaves as from a white, matte one.
    TONDO_SHARED void surface_from_below(const MaskOf<Float>& lanes) {
        MaterialPoint<Float>& material = site_.vertex.material;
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

    /// A mirror or clear glass leaves that to what is seen in it.
    TONDO_SHARED void leave_guides(const MaskOf<Float>& active) {
        const MaskOf<Float> wanted = active && path_.has(Flags::wants_guides);
        if (!any(wanted)) return;
        const MaterialPoint<Float>& material = site_.vertex.material;
        const MaskOf<Float> lanes = wanted && !(material.roughness < 0.1F && odds_.gloss + odds_.glass > 0.6F &&
                                                largest(surface_.specular) + odds_.glass > 0.3F);
        Vec3<Float> albedo = material.base_color + material.emission;
        if (site_.has(Feature::sheen | Feature::iridescence))
            albedo = albedo + surface_.extra.sheen + surface_.specular * (1 - material.metallic);
        sink_.guide(path_, albedo * path_.tint(), material.normal, lanes);
        path_.clear(Flags::wants_guides, lanes);
    }

    TONDO_SHARED void connect_to_lights(const MaskOf<Float>& active) {
        for (const LightData& sun : scene_.suns)
            connect(sample_sun(sun, path_.ray.sequence, use_at(Use::sun, site_.step)), Use::sun, active, &sun);
        if (scene_.sky.quads != nullptr) connect(sample_environment(scene_, site_.draw(Use::sky)), Use::sky, active);
        if (scene_.tree.nodes != nullptr) {
            connect(
                sample_emitter(scene_.tree, site_.vertex.beside(MaskOf<Float>(false)), tree_normal(),
                               site_.vertex.margin, active, site_.draw(Use::emitter).x, site_.draw(Use::emitter_point)),
                Use::emitter, active);
        }
        with_rivals(sink_, [&](auto& rivals) { rivals.meet_light_paths(site_, active, sink_); });
    }

    TONDO_SHARED void connect(const LightSample<Float>& light, Use use, const MaskOf<Float>& active,
                              const LightData* sun = nullptr) {
        const MaskOf<Float> highlights = light.density == 0 && path_.has(Flags::is_sharp);
        Scattering<Float> scattered = scatter(surface_, odds_, light.to_light, highlights);
        with_rivals(sink_,
                    [&](const auto& rivals) { rivals.share_light(site_, light, use, sun, highlights, scattered); });
        const MaskOf<Float> crosses = site_.outlook.crosses(light.to_light);
        Vec3<Float> carried = path_.throughput * light.irradiance * share_of(light.density, scattered.density);
        if (use == Use::emitter) carried = carried * site_.clarity(crosses, light.distance);

        // A ray that could add little to its pixel is seldom worth tracing.
        const Vec3<Float> expected = carried * scattered.total() * light.mean;
        const Float chance = min(Float(1), largest(expected) / (0.1F * path_.brightness + 1e-30F));
        const MaskOf<Float> lanes = active && largest(expected) > 0 && chances_.y < chance;
        if (!any(lanes)) return;
        carried = carried * (clamp_factor(scene_, expected, as_mask(path_.depth > 0)) / chance);
        carried = select(as_mask(light.end.part == none), carried * light.mean, carried);
        sink_.connect(
            path_,
            {site_.shadow_ray(light, crosses), scattered.diffuse * carried, scattered.specular * carried, light.end},
            sun != nullptr ? static_cast<int>(sun - scene_.suns.data())
                           : static_cast<int>(scene_.suns.size()) + (use == Use::sky ? 0 : 1),
            lanes);
    }

    TONDO_SHARED Vec3<Float> choose_event(const Scattering<Float>& weight, const MaskOf<Float>& is_event) {
        const Event<Float> event = Event<Float>::choose(weight, site_.draw(Use::event).x);
        const Vec4<Int> next = Gather<Int>(path_.state << 2).ints(scene_.path_states);
        path_.state = select(is_event, select(event.is_diffuse, next.x, next.y), path_.state);
        return event.weight;
    }

    /// Guides follow only the strongest lobe of glass or a mirror, or they would be as noisy as the picture.
    TONDO_SHARED MaskOf<Float> is_side_track(const ScatteringSample<Float>& sample) const {
        const MaskOf<Float> is_matte = largest(sample.weight.diffuse) > largest(sample.weight.specular);
        MaskOf<Float> mostly_crosses = odds_.glass > 0.5F;
        if (site_.has(Feature::solid_glass))
            mostly_crosses = mostly_crosses && dielectric_reflectance(surface_.cos_eye, site_.crossing.eta) < 0.7F;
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

    TONDO_SHARED void go_on(const MaskOf<Float>& active, const MaskOf<Float>& may_scatter) {
        const ScatteringSample<Float> sample =
            sample_scattering(surface_, odds_, site_.draw(Use::direction), chances_.y);
        const MaskOf<Float> is_event = !sample.is_straight && !sample.dives;
        const MaskOf<Float> is_smooth = sample.weight.density == 0;
        path_.throughput = path_.throughput * (scene_.path_states != nullptr ? choose_event(sample.weight, is_event)
                                                                             : sample.weight.total());
        with_rivals(sink_, [&](const auto& rivals) { rivals.leave(site_, sample); });
        const MediumStack<Float> media = path_.media;
        site_.send_on(path_, sample.direction, sample.crosses, sample.is_straight);
        if (site_.has(Feature::subsurface)) path_.media = MediumStack<Float>::either(sample.dives, media, path_.media);

        const Float chance = survival();
        const MaskOf<Float> lanes =
            (may_scatter || (active && sample.is_straight)) && largest(path_.throughput) > 0 && chances_.x < chance;
        path_.throughput = path_.throughput * (1 / chance);
        path_.depth = select(is_event, path_.depth + 1, path_.depth);
        path_.clear(Flags::is_sharp, !is_smooth || sample.dives);
        if (any(path_.has(Flags::wants_guides))) path_.clear(Flags::wants_guides, is_side_track(sample));
        path_.density = select(sample.is_straight, path_.density, sample.weight.density);
        if (scene_.tree.nodes != nullptr)
            path_.last_normal = select(sample.is_straight, path_.last_normal, tree_normal());

        if (any(lanes && sample.dives))
            sink_.dive(path_, site_.vertex.material.base_color, site_.hit, lanes && sample.dives);
        sink_.extend(path_, lanes && !sample.dives);
    }

    Site<Float>& site_;
    const TraceData& scene_;
    Path<Float>& path_;
    const Reflectance<Float>& surface_;
    const LobeOdds<Float>& odds_;
    Sink& sink_;
    Vec2<Float> chances_;  ///< For the roulette of the path, and for that of its shadow rays.
};

}  // namespace tondo
