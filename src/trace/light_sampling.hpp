#pragma once

// Draws a point on each kind of light.

#include "trace/trace_data.hpp"

namespace tondo {

template <Lane Float>
struct LightSample {
    Vec3<Float> to_light;
    Float distance;             ///< How far a shadow ray must be clear.
    Vec3<Float> irradiance;     ///< The radiance over the density.
    Float density;              ///< For each unit of solid angle; 0 for a light that no ray can hit.
    Hit<Float> end{none};       ///< As in `Connection`,
    Vec3<Float> mean{1, 1, 1};  ///< and what stands in for that radiance until then.
    IntOf<Float> emitter = 0;   ///< Of the tree,
    Float chance = 1;           ///< and the chance of choosing it.
};

/// A sun is a disc of even radiance.
struct SunDisc {
    float density;
    Vec3f radiance;

    TONDO_SHARED explicit SunDisc(const LightData& sun)
        : density(1 / (2 * pi * sun.radius)), radiance(sun.intensity / (pi * sun.radius * (2 - sun.radius))) {}
};

template <Lane Float>
TONDO_KERNEL LightSample<Float> sample_sun(const LightData& sun, const Sequence<Float>& sequence, int use) {
    const Vec3<Float> axis = spread<Float>(sun.backward);
    if (sun.radius == 0) return {axis, endless, spread<Float>(sun.intensity), 0};
    const SunDisc disc(sun);
    return {Basis<Float>::around(axis).to_outer(on_cap(sequence.pair(use), sun.radius)), endless,
            spread<Float>(disc.radiance / disc.density), disc.density};
}

template <Lane Float>
TONDO_KERNEL LightSample<Float> sample_environment(const TraceData& scene, const Vec2<Float>& u) {
    const SkySample<Float> sky = sample_sky(scene.environment, scene.sky, u);
    return {sky.direction, endless, sky.radiance * select(sky.density > 0, 1 / sky.density, Float(0)), sky.density};
}

namespace detail {

/// A lamp with a radius shines from the disc that it turns to the point.
template <Lane Float>
TONDO_KERNEL LightSample<Float> sample_lamp(const LampValues<Float>& lamp, const Vec3<Float>& position,
                                            const Vec2<Float>& u) {
    Vec3<Float> offset = lamp.position - position;
    if (any(lamp.radius > 0)) {
        const Vec2<Float> across = in_disc(u) * lamp.radius;
        offset = offset + Basis<Float>::around(unit(offset)).to_outer({across.x, across.y, 0});
    }
    const Incidence<Float> incidence = lamp_incidence(lamp, offset);
    return {incidence.to_light, incidence.distance * just_short, lamp.intensity * incidence.falloff, 0};
}

template <Lane Float>
TONDO_KERNEL LightSample<Float> sample_triangle(const Emitter<Float>& emitter, const Vec3<Float>& position,
                                                Float margin, const Vec2<Float>& u) {
    const Vec2<Float> weights = in_triangle(u);
    const Vec3<Float> target =
        emitter.lamp.position + emitter.lamp.backward * weights.x + emitter.second_edge * weights.y;
    const Vec3<Float> offset = target - position;
    const Float distance2 = dot(offset, offset) + 1e-30F;
    const Vec3<Float> to_light = unit(offset);
    const Vec3<Float> normal = cross(emitter.lamp.backward, emitter.second_edge);
    const Float facing = -0.5F * dot(normal, to_light) * copysign(Float(1), emitter.sides);
    const Float seen_area = select(emitter.sides == 2, abs(facing), max(Float(0), facing));

    // The ray stops short by what rounding may move either end across the triangle's plane.
    const Float size = abs(target.x) + abs(target.y) + abs(target.z);
    const Float slant = 0.5F * sqrt(dot(normal, normal)) / seen_area;
    const Float distance = sqrt(distance2) * just_short - (2 * margin + size * 0x1p-21F) * slant;
    const Hit<Float> end{float_bits(emitter.part), float_bits(emitter.element), weights, distance};
    return {to_light,
            distance,
            splat(select(distance > 0, seen_area / distance2, Float(0))),
            distance2 / seen_area,
            end,
            emitter.lamp.intensity};
}

}  // namespace detail

/// One light of the tree, for the lanes that are `active`. `margin` is that of `position`.
template <Lane Float>
TONDO_SHARED LightSample<Float> sample_emitter(const LightTreeData& tree, const Vec3<Float>& position,
                                               const Vec3<Float>& normal, const Float& margin,
                                               const MaskOf<Float>& active, const Float& choice, const Vec2<Float>& u) {
    Float chance = select(active, Float(1), Float(0));
    const IntOf<Float> index = choose_emitter(tree, position, normal, choice, chance);
    const Emitter<Float> emitter = fetch<Emitter, Float>(tree.emitters, index);
    const MaskOf<Float> is_lamp = emitter.sides == 0;
    LightSample<Float> sample = all(is_lamp) ? detail::sample_lamp(emitter.lamp, position, u)
                                             : detail::sample_triangle(emitter, position, margin, u);
    if (any(is_lamp) && !all(is_lamp)) {
        const LightSample<Float> lamp = detail::sample_lamp(emitter.lamp, position, u);
        sample = {select(is_lamp, lamp.to_light, sample.to_light),
                  select(is_lamp, lamp.distance, sample.distance),
                  select(is_lamp, lamp.irradiance, sample.irradiance),
                  select(is_lamp, Float(0), sample.density),
                  sample.end,
                  select(is_lamp, lamp.mean, sample.mean)};
    }
    sample.irradiance = select(chance > 0, sample.irradiance / chance, splat(Float(0)));
    sample.density *= chance;
    sample.emitter = index;
    sample.chance = chance;
    return sample;
}

}  // namespace tondo
