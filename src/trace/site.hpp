#pragma once

// The steps that every integrator takes where a ray has hit.

#include "trace/light_sampling.hpp"
#include "trace/path.hpp"
#include "trace/vertex.hpp"

namespace tondo {

/// All lanes have the features and the custom function of `material`.
template <Lane Float>
struct Site {
    const TraceData& scene;
    const MaterialData& material;
    int step;  ///< Counts the rays of the path before the one that hit.
    const Hit<Float>& hit;
    Path<Float>& path;
    Vertex<Float>& vertex;
    Crossing<Float> crossing;
    Outlook<Float> outlook;

    TONDO_KERNEL Site(const TraceData& traced, const MaterialData& shared, int ray_index, Arrival<Float>& arrival,
                      Vertex<Float>& found)
        : scene(traced), material(shared), step(ray_index), hit(arrival.hit), path(arrival.path), vertex(found) {}

    TONDO_KERNEL bool has(Features features) const { return material.features.has(features); }
    TONDO_KERNEL Vec2<Float> draw(Use use) const { return path.ray.sequence.pair(use_at(use, step)); }

    /// Dims the path by the medium that its ray went through.
    TONDO_KERNEL void absorb() {
        if (scene.media == nullptr) return;
        const Float distance = select(path.has(Path<Float>::is_surfacing), Float(0), hit.distance - path.ray.near);
        path.throughput = path.throughput * attenuation(scene, path.media.media[0], distance);
    }

    /// Finds the lobes, as seen along the ray. Glass that disperses gives the path one wavelength, and with
    /// `takes_color` that wavelength's colour.
    TONDO_KERNEL void look(bool takes_color = true) {
        if (has(Feature::solid_glass)) meet_volume(takes_color);
        outlook.find(scene, material, vertex, -path.ray.direction, crossing.eta);
    }

    /// The density with which a light's sample would have found the point that was hit, in `lanes`; else 0.
    TONDO_SHARED Float emitter_density(const MaskOf<Float>& lanes) const {
        const MaskOf<Float> has_rival = lanes && path.density > 0 && as_mask(vertex.leaf != none);
        if (!any(has_rival)) return 0;
        const Float chance = emitter_chance(scene.tree, path.ray.origin, path.last_normal,
                                            select(has_rival, vertex.leaf, IntOf<Float>(none)));
        return chance * square(hit.distance) / (vertex.area * abs(dot(vertex.normal, path.ray.direction)) + 1e-30F);
    }

    TONDO_KERNEL Ray<Float> shadow_ray(const LightSample<Float>& light, const MaskOf<Float>& crosses) const {
        // Near the edge of a shadow that a light of no size would draw along the facets, start from the smooth surface.
        const Float lift =
            select(light.density == 0, vertex.lift * saturate(1.5F - 4 * dot(vertex.normal, light.to_light)), Float(0));
        return {vertex.beside(crosses, lift), 0, light.to_light, light.distance, path.ray.time, path.ray.sequence};
    }

    /// What the medium on one side leaves of light that comes from `distance` away.
    TONDO_KERNEL Vec3<Float> clarity(const MaskOf<Float>& crosses, const Float& distance) const {
        if (scene.media == nullptr) return {1, 1, 1};
        const IntOf<Float> beyond = has(Feature::solid_glass) ? crossing.beyond.media[0] : path.media.media[0];
        return attenuation(scene, select(crosses, beyond, path.media.media[0]), distance);
    }

    /// Points `next`, which is the path or a copy of it, on its way. In the lanes that go `straight` the same ray goes
    /// on, as a shadow ray would, so the two still share their lights.
    TONDO_KERNEL void send_on(Path<Float>& next, const Vec3<Float>& direction, const MaskOf<Float>& crosses,
                              const MaskOf<Float>& straight) const {
        if (has(Feature::solid_glass))
            next.media = MediumStack<Float>::either(crosses && !straight, crossing.beyond, next.media);
        Ray<Float>& ray = next.ray;
        ray.origin = select(straight, ray.origin, vertex.beside(crosses));
        ray.direction = select(straight, ray.direction, direction);
        ray.near = select(straight, hit.distance * (1 + 0x1p-18F) + vertex.margin, Float(0));
    }

private:
    TONDO_SHARED void meet_volume(bool takes_color) {
        using Flags = Path<Float>;
        const ExtraValues<Float>& extra = vertex.material.extra;
        Float ior = extra.ior;
        if (const MaskOf<Float> disperses = extra.dispersion > 0; any(disperses)) {
            const Float band =
                scene.shared_band >= 0 ? scene.shared_band : path.ray.sequence.pair(use_at(Use::time_and_band)).y;
            ior = dispersed_ior(ior, extra.dispersion, band);
            if (takes_color)
                path.throughput = select(disperses && !path.has(Flags::has_band), path.throughput * band_color(band),
                                         path.throughput);
            path.flags = select(disperses, path.flags | Flags::has_band, path.flags);
        }
        crossing = Crossing<Float>::of(scene, path.media, vertex.medium, ior, vertex.side > 0);
    }
};

/// Light-path passes need each bounce to be either diffuse or specular, so `u` chooses one of the two.
template <Lane Float>
struct Event {
    MaskOf<Float> is_diffuse;
    Vec3<Float> weight;

    TONDO_KERNEL static Event choose(const Scattering<Float>& both, Float u) {
        const Float share = largest(both.diffuse) / (largest(both.diffuse) + largest(both.specular));
        return {u < share, select(u < share, both.diffuse / share, both.specular / (1 - share))};
    }
};

}  // namespace tondo
