#include "trace/bidirectional/emission.hpp"

#include <numeric>

#include "math/columns.hpp"
#include "math/vectors.hpp"
#include "prepare/sky_table.hpp"
#include "trace/light_sampling.hpp"
#include "trace/vertex.hpp"

namespace tondo {
namespace {

using Twins = TwinFloats;

/// A ray on the rim of its target must still count as aimed at it.
constexpr float rim_slack = 1.002F;

/// About how much of its light a material may send on in a narrow lobe.
float focusing_share(const MaterialData& material) {
    const auto is_mapped = [&](Map map) {
        return std::ranges::any_of(material.lookups, [&](const Lookup& lookup) { return lookup.has(map); });
    };
    const bool is_glossy =
        material.roughness < 0.35F || is_mapped(Map::metallic_roughness) || is_mapped(Map::specular_glossiness);
    const float clear = material.features.has(any_glass) ? material.extra.transmission : 0;
    const float base =
        is_glossy ? std::max({material.metallic, clear, largest(material.specular) * material.specular_strength}) : 0;
    return max(base, material.features.has(Feature::clearcoat) ? coat_reflectance : 0.F);
}

/// The directions from a point to a sphere, or from a lamp along its axis: a cap of the unit sphere.
template <Lane Float>
struct Cap {
    Vec3<Float> axis;
    Float depth;  ///< 0 for a point inside the sphere.

    static Cap towards(const Vec3<Float>& offset, const Float& radius) {
        const Float sine2 = square(radius) / dot(offset, offset);
        return {unit(offset), select(sine2 < 1, sine2 / (1 + sqrt(saturate(1 - sine2))), Float(0))};
    }
    static Cap of(const LampValues<Float>& lamp) {
        const MaskOf<Float> is_spot = lamp.cone_scale > 0;
        return {select(is_spot, -lamp.backward, Vec3<Float>{0, 0, 1}),
                select(is_spot, 1 + lamp.cone_offset / lamp.cone_scale, Float(2))};
    }

    Vec3<Float> draw(const Vec2<Float>& u) const { return Basis<Float>::around(axis).to_outer(on_cap(u, depth)); }
    Float density(const Vec3<Float>& direction) const {
        return select(dot(direction - axis, direction - axis) <= 2 * rim_slack * depth + 1e-13F, 1 / (2 * pi * depth),
                      Float(0));
    }
};

/// Its length is twice the area, and it points to the side that shines.
Vec3<Twins> area_normal(const Emitter<Twins>& emitter) {
    return cross(emitter.lamp.backward, emitter.second_edge) * copysign(Twins(1), emitter.sides);
}

/// As seen from `direction`.
Twins seen_area(const Emitter<Twins>& emitter, const Vec3<Twins>& direction) {
    const Twins facing = 0.5F * dot(area_normal(emitter), direction);
    return select(emitter.sides == 2, abs(facing), max(Twins(0), facing));
}

}  // namespace

std::vector<Target> find_lenses(const TracedScene& scene) {
    struct Group {
        std::vector<std::pair<Bounds, float>> members;

        Bounds bounds() const {
            Bounds all;
            for (const auto& [box, share] : members) all.add(box);
            return all;
        }
        double spread() const { return members.size() > 1 ? length(bounds().size()) : 0; }
    };
    // Faint lenses, such as a varnished floor, are kept apart from strong ones.
    std::vector<Group> groups(2);
    for (const Part& part : scene.parts()) {
        const float share = part.is_lit && part.topology == Topology::triangles ? focusing_share(*part.material) : 0;
        if (share > 0) groups[share > 0.2F ? 0 : 1].members.emplace_back(scene.bounds_of(part), share);
    }
    std::erase_if(groups, [](const Group& group) { return group.members.empty(); });

    constexpr std::size_t most_targets = 8;
    while (!groups.empty() && groups.size() < most_targets) {
        Group& widest = *std::ranges::max_element(groups, {}, &Group::spread);
        if (widest.spread() == 0) break;
        const Vec3d size = widest.bounds().size();
        const int axis = largest_axis(size);
        std::ranges::stable_sort(widest.members, {}, [&](const auto& member) { return member.first.center()[axis]; });
        const auto middle = widest.members.begin() + std::ssize(widest.members) / 2;
        Group beyond{{middle, widest.members.end()}};
        widest.members.erase(middle, widest.members.end());
        groups.push_back(std::move(beyond));
    }

    std::vector<Target> targets;
    float total = 0;
    for (const Group& group : groups) {
        Target& target = targets.emplace_back(Target::around(group.bounds(), 0));
        for (const auto& [box, share] : group.members)
            target.weight = max(target.weight, share * std::sqrt(target.radius));
        total += target.weight;
    }
    for (Target& target : targets) target.weight /= total;
    return targets;
}

Emission::Emission(const TracedScene& scene, std::vector<Target> targets)
    : scene_(scene.data()),
      targets_(std::move(targets)),
      emitter_count_(static_cast<int>(scene.emitters().size())),
      everything_(Target::around(scene.bounds(), 1)) {
    // Each light is chosen by the light that one of its rays would carry.
    float area = 0;
    for (const Target& target : targets_) area += target.weight * pi * square(target.radius);
    for (const Emitter<float>& emitter : scene.emitters()) chances_.push_back(power_of(emitter));
    for (const LightData& sun : scene_.suns) chances_.push_back(mean_of(sun.intensity) * area);
    const std::vector<Beam> sky = sky_beams(scene_.environment, scene_.sky, 0);
    chances_.push_back(sky.empty() ? 0 : mean_of(sky[0].irradiance) * area);

    const double total = std::accumulate(chances_.begin(), chances_.end(), 0.0);
    if (!(total > 0) || scene.parts().empty()) return;
    for (double end = 0; float& chance : chances_) {
        chance = static_cast<float>(chance / total);
        ends_.push_back(end += chance);
    }
    chances_.resize(chances_.size() + 3);
}

float Emission::power_of(const Emitter<float>& emitter) const {
    const bool is_lamp = emitter.sides == 0;
    const float whole = is_lamp ? 2 * pi * Cap<float>::of(emitter.lamp).depth : pi * abs(emitter.sides);
    float angle = 0;
    for (const Target& target : targets_) {
        const float depth = Cap<float>::towards(target.center - emitter.lamp.position, target.radius).depth;
        angle += target.weight * (depth > 0 ? min(2 * pi * depth, whole) : whole);
    }
    return mean_of(emitter.lamp.intensity) * angle *
           (is_lamp ? 1 : length(cross(emitter.lamp.backward, emitter.second_edge)) / 2);
}

Emission::Aim Emission::choose_target(Twins u) const {
    Aim aim{spread<Twins>(targets_[0].center), targets_[0].radius};
    for (const Target& target : targets_) {
        aim = {select(u >= 0, spread<Twins>(target.center), aim.center),
               select(u >= 0, Twins(target.radius), aim.radius)};
        u -= target.weight;
    }
    return aim;
}

Twins Emission::density_across(const Vec3<Twins>& point, const Vec3<Twins>& direction) const {
    Twins density = 0;
    for (const Target& target : targets_) {
        const Vec3<Twins> across = cross(point - spread<Twins>(target.center), direction);
        density += select(dot(across, across) <= rim_slack * square(target.radius),
                          Twins(target.weight / (pi * square(target.radius))), Twins(0));
    }
    return density;
}

Twins Emission::from_emitter(const TwinInts& index, const Vec3<Twins>& origin, const Vec3<Twins>& direction) const {
    const Emitter<Twins> emitter = fetch<Emitter, Twins>(scene_.tree.emitters, index);
    const TwinMask is_lamp = emitter.sides == 0;
    const Vec3<Twins> normal = area_normal(emitter);
    const Twins seen = seen_area(emitter, direction);
    // From inside a target, a light shines as it does by nature.
    const Twins natural = select(is_lamp, Cap<Twins>::of(emitter.lamp).density(direction),
                                 seen / (0.5F * pi * sqrt(dot(normal, normal)) * abs(emitter.sides)));
    const Vec3<Twins> from = select(is_lamp, emitter.lamp.position, origin);
    Twins density = 0;
    for (const Target& target : targets_) {
        const auto cap = Cap<Twins>::towards(spread<Twins>(target.center) - from, target.radius);
        density += target.weight * select(cap.depth > 0, cap.density(direction), natural);
    }
    return Gather<TwinInts>(index).floats(chances_.data()).x *
           select(is_lamp, density, select(seen > 0, density / seen, Twins(0)));
}

Twins Emission::from_sky(const Vec3<Twins>& point, const Vec3<Twins>& direction, const Twins& table_density) const {
    // The table leaves out what is dimmer than the mean, so half of the directions are spread evenly.
    constexpr float even = 1 / (4 * pi);
    return chances_[ends_.size() - 1] * density_across(point, direction) *
           (scene_.sky.quads != nullptr ? 0.5F * (table_density + even) : Twins(even));
}

Twins Emission::from_sun(const LightData& sun, const Vec3<Twins>& point, const Vec3<Twins>& direction) const {
    return chances_[emitter_count_ + (&sun - scene_.suns.data())] * (sun.radius > 0 ? SunDisc(sun).density : 1) *
           density_across(point, direction);
}

Emission::Start Emission::start_at_emitter(const TwinInts& index, const Aim& aim, const Ray<Twins>& ray,
                                           const TwinMask& lanes) const {
    const Emitter<Twins> emitter = fetch<Emitter, Twins>(scene_.tree.emitters, index);
    const LampValues<Twins>& lamp = emitter.lamp;
    const TwinMask is_lamp = emitter.sides == 0;
    const Vec2<Twins> place = ray.sequence.pair(use_at(Use::lens));
    const Vec2<Twins> weights = in_triangle(place);
    const Vec3<Twins> point =
        select(is_lamp, lamp.position, lamp.position + lamp.backward * weights.x + emitter.second_edge * weights.y);

    const Vec2<Twins> u = ray.sequence.pair(use_at(Use::pixel));
    Vec2<Twins> on_side = u;
    const Vec3<Twins> front = unit(area_normal(emitter));
    const Vec3<Twins> normal =
        select(decide(on_side.x, select(emitter.sides == 2, Twins(0.5F), Twins(1))), front, -front);
    const auto cap = Cap<Twins>::towards(aim.center - point, aim.radius);
    const Vec3<Twins> direction = select(
        cap.depth > 0, cap.draw(u),
        select(is_lamp, Cap<Twins>::of(lamp).draw(u), Basis<Twins>::around(normal).to_outer(by_cosine(on_side))));

    // A lamp with a radius shines from the disc that it turns to the ray. Its range counts where the ray hits.
    const Vec2<Twins> across = in_disc(place) * lamp.radius;
    const auto size_of = [](const Vec3<Twins>& v) { return abs(v.x) + abs(v.y) + abs(v.z); };
    const Twins margin = 0x1p-20F * (size_of(lamp.position) + size_of(lamp.backward) + size_of(emitter.second_edge));
    const Vec3<Twins> shift = select(is_lamp, Basis<Twins>::around(direction).to_outer({across.x, across.y, 0}),
                                     front * copysign(margin, dot(front, direction)));
    const Twins cone = saturate(lamp.cone_offset - dot(direction, lamp.backward) * lamp.cone_scale);

    Start start{point + shift,
                direction,
                lamp.intensity * select(is_lamp, square(cone), Twins(1)),
                from_emitter(index, point, direction),
                select(is_lamp, Twins(1), 1 / seen_area(emitter, direction)),
                !is_lamp};
    std::array<std::array<float, twin_lane_count>, 3> radiance;
    for (int channel = 0; channel < 3; ++channel) store(radiance[channel].data(), start.radiance[channel]);
    for_each_lane(bits_of(lanes && as_mask(float_bits(emitter.part) != none)), [&](int lane) {
        const Ray<float> back{.direction = -lane_of(direction, lane), .time = lane_of(ray.time, lane)};
        const Vec3f mapped = emission_at(scene_, back,
                                         {lane_of(float_bits(emitter.part), lane),
                                          lane_of(float_bits(emitter.element), lane),
                                          {lane_of(weights.x, lane), lane_of(weights.y, lane)}});
        for (int channel = 0; channel < 3; ++channel) radiance[channel][lane] = mapped[channel];
    });
    for (int channel = 0; channel < 3; ++channel) start.radiance[channel] = load_twin(radiance[channel].data());
    return start;
}

Vec3<Twins> Emission::origin_afar(const Aim& aim, const Vec3<Twins>& direction, const Sequence<Twins>& sequence) const {
    const Vec2<Twins> across = in_disc(sequence.pair(use_at(Use::lens))) * aim.radius;
    const Twins back = dot(aim.center - spread<Twins>(everything_.center), direction) + everything_.radius;
    return aim.center + Basis<Twins>::around(direction).to_outer({across.x, across.y, -back});
}

Emission::Start Emission::start_in_sky(const Aim& aim, const Sequence<Twins>& sequence) const {
    Vec2<Twins> u = sequence.pair(use_at(Use::pixel));
    const TwinMask is_even = scene_.sky.quads != nullptr ? decide(u.x, Twins(0.5F)) : TwinMask(true);
    SkySample<Twins> sky = look_at_sky(scene_.environment, scene_.sky, on_cap(u, 2));
    if (!all(is_even)) {
        const SkySample<Twins> bright = sample_sky(scene_.environment, scene_.sky, u);
        sky = {select(is_even, sky.direction, bright.direction), select(is_even, sky.radiance, bright.radiance),
               select(is_even, sky.density, bright.density)};
    }
    const Vec3<Twins> origin = origin_afar(aim, -sky.direction, sequence);
    return {origin,      -sky.direction, sky.radiance, from_sky(origin, -sky.direction, sky.density),
            sky.density, TwinMask(true)};
}

Emission::Start Emission::start_at_sun(const LightData& sun, const Aim& aim, const Sequence<Twins>& sequence) const {
    const LightSample<Twins> light = sample_sun(sun, sequence, use_at(Use::pixel));
    const Twins density = sun.radius > 0 ? light.density : 1;
    const Vec3<Twins> origin = origin_afar(aim, -light.to_light, sequence);
    return {origin,  -light.to_light,         light.irradiance * density, from_sun(sun, origin, -light.to_light),
            density, TwinMask(sun.radius > 0)};
}

Path<Twins> Emission::start(const Sequence<Twins>& sequence, float time) const {
    const Vec2<Twins> choice = sequence.pair(use_at(Use::sky));
    std::array<std::int32_t, twin_lane_count> sources{};
    for (int lane = 0; lane < twin_lane_count; ++lane)
        sources[lane] =
            static_cast<int>(std::ranges::upper_bound(ends_, lane_of(choice.x, lane) * ends_.back()) - ends_.begin());
    const TwinInts source = load_twin(sources.data());
    const TwinMask is_emitter = as_mask(source < emitter_count_);
    const Aim aim = choose_target(choice.y);

    Path<Twins> path{.ray = {{0, 0, 0}, 0, {0, 0, 0}, endless, time, sequence},
                     .throughput = {0, 0, 0},
                     .density = 0,
                     .brightness = 0,
                     .first_strength = 1,
                     .slot = select(is_emitter, source, TwinInts(none)),
                     .depth = 0,
                     .flags = 0,
                     .state = no_events,
                     .last_normal = {0, 0, 0}};
    const auto take = [&](const TwinMask& lanes, const auto& make) {
        if (!any(lanes)) return;
        const Start start = make();
        const TwinMask is_lit = lanes && start.density > 0;
        path.ray.origin = select(is_lit, start.origin, path.ray.origin);
        path.ray.direction = select(is_lit, start.direction, path.ray.direction);
        path.throughput = select(is_lit, start.radiance / start.density, path.throughput);
        path.rivalry.last_edge =
            select(is_lit, heuristic(start.sample_density / start.density), path.rivalry.last_edge);
        path.rivalry.earlier = select(is_lit && start.can_be_hit, heuristic(1 / start.density), path.rivalry.earlier);
    };
    take(is_emitter, [&] { return start_at_emitter(max(path.slot, 0), aim, path.ray, is_emitter); });
    for (int index = emitter_count_; const LightData& sun : scene_.suns)
        take(as_mask(source == index++), [&] { return start_at_sun(sun, aim, sequence); });
    take(as_mask(source == static_cast<int>(ends_.size()) - 1), [&] { return start_in_sky(aim, sequence); });
    path.first_strength = largest(path.throughput);
    return path;
}

}  // namespace tondo
