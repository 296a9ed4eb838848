#include "trace/bidirectional/light_tracer.hpp"

#include "trace/bounce.hpp"

namespace tondo {
void LightVertices::clear() {
    for (List& list : lists_) list.vertices.resize(0);
}

void LightVertices::push(const MaterialData& material, const LightVertex<TwinFloats>& vertices, LaneBits lanes) {
    auto list = std::ranges::find_if(lists_, [&](const List& other) { return other.material->shades_like(material); });
    if (list == lists_.end()) {
        // In an order that does not depend on which jobs the thread had before.
        const auto key = [](const MaterialData* other) { return std::pair(other->features, other->custom_order); };
        list = lists_.insert(
            std::ranges::find_if(lists_, [&](const List& other) { return key(&material) < key(other.material); }),
            {&material, Columns<LightVertex>(Wave::capacity, Columns<LightVertex>::all_fields -
                                                                 unused_vertex_fields(material.features))});
    }
    list->vertices.make_room(twin_lane_count);
    list->vertices.push(vertices, lanes);
}

void LightVertices::finish(int path_count) {
    count_ = 0;
    for (List& list : lists_) {
        count_ += list.count = list.vertices.size();
        if (list.count == 0) continue;
        std::array<int, twin_lane_count> again{};
        for (int index = 0; index < twin_lane_count; ++index) again[index] = index % list.count;
        list.vertices.make_room(twin_lane_count);
        list.vertices.push(list.vertices, again);
    }
    per_path_ = to_float(count_) / to_float(path_count);
}

const MaterialData& LightVertices::draw(float u, LightVertex<TwinFloats>& vertices) const {
    int first = min(to_int(u * to_float(count_)), count_ - 1);
    const List* list = lists_.data();
    for (; first >= list->count; ++list) first -= list->count;
    list->vertices.load(first, list->vertices.size(), vertices);
    return *list->material;
}

void LightTracer::send_photons(std::uint64_t first, int count, std::vector<Photon<float>>& photons) {
    photons.clear();
    send(first, count,
         [&](const Site<TwinFloats>& /*site*/, const LightVertex<TwinFloats>& here, const TwinMask& lanes) {
             const Vertex<TwinFloats>& vertex = here.junction.vertex;
             const Photon<TwinFloats> photon{vertex.position,
                                             here.rivalry.earlier,
                                             here.to_light,
                                             to_float(here.depth),
                                             here.power / max(dot(vertex.normal, here.to_light), 0.01F),
                                             float_from_bits(here.flags),
                                             vertex.normal,
                                             float_from_bits(here.history)};
             for_each_lane(bits_of(lanes && photon.depth > 0),
                           [&](int lane) { photons.push_back(lane_of<Photon>(photon, lane)); });
         });
}

void LightTracer::send_paths(std::uint64_t first, int count, LightVertices& vertices, Splats& splats) {
    vertices.clear();
    send(first, count, [&](const Site<TwinFloats>& site, const LightVertex<TwinFloats>& here, const TwinMask& lanes) {
        vertices.push(site.material, here, bits_of(lanes));
        show(site, here, lanes, splats);
    });
    vertices.finish(count);
    splats.count_paths(count);
}

void LightTracer::send(std::uint64_t first, int count, const Visit& visit) {
    constexpr int index_bits = 30;
    const std::int32_t seed = hash(round_.exposure.seed, -1 - static_cast<std::int32_t>(first >> index_bits));
    for (int done = 0; done < count; done += twin_lane_count) {
        const TwinInts index = twin_lane_indices() + (static_cast<std::int32_t>(first % (1 << index_bits)) + done);
        const Path<TwinFloats> path =
            round_.emission.start(Sequence<TwinFloats>::at(seed, index), round_.exposure.lens.time);
        wave_.extend(path, first_twin_lanes(count - done) && largest(path.throughput) > 0);
    }
    wave_.run([&](Site<TwinFloats>& site, const TwinMask& active) {
        const LightVertex<TwinFloats> here = arrive(site, active);
        if (const TwinMask lanes = active && has_rough_lobe(site) && largest(here.power) > 0; any(lanes))
            visit(site, here, lanes);
        go_on(site, here, active);
    });
}

LightVertex<TwinFloats> LightTracer::arrive(Site<TwinFloats>& site, const TwinMask& lanes) const {
    const Path<TwinFloats>& path = site.path;
    const TwinMask is_first = as_mask(path.depth == 0);
    const TwinMask is_from_afar = is_first && as_mask(path.slot == none);
    const Vec3<TwinFloats> undimmed = path.throughput;
    site.absorb();
    site.path.throughput = select(is_from_afar, undimmed, path.throughput);

    LightVertex<TwinFloats> here{.to_light = -path.ray.direction,
                                 .power = path.throughput,
                                 .depth = path.depth,
                                 .history = path.state,
                                 .junction = {1, site.vertex}};
    TwinFloats span = select(is_from_afar, TwinFloats(1), square(site.hit.distance));
    if (const TwinMask is_lit = lanes && is_first && !is_from_afar; any(is_lit)) {
        // Only here is it known how likely the light tree is to choose the light, and how much its range leaves.
        const TwinInts index = max(path.slot, 0);
        const TwinInts leaf = Gather<TwinInts>(index).ints(scene_.emitter_leaves).x;
        const TwinFloats window =
            saturate(1 - square(span * fetch<Emitter, TwinFloats>(scene_.tree.emitters, index).lamp.inverse_range2));
        here.power = select(is_lit, here.power * window, here.power);
        span = select(is_lit,
                      span * emitter_chance<TwinFloats>(scene_.tree, site.vertex.position, {0, 0, 0},
                                                        select(is_lit, leaf, TwinInts(none))),
                      span);
    }
    here.rivalry = after_arriving(path.rivalry, span, dot(site.vertex.normal, here.to_light));
    site.look(false);
    if (site.has(Feature::solid_glass)) here.junction.eta = site.crossing.eta;
    here.flags = path.flags;
    return here;
}

void LightTracer::go_on(Site<TwinFloats>& site, const LightVertex<TwinFloats>& here, const TwinMask& active) {
    Path<TwinFloats>& path = site.path;
    const auto& [surface, odds] = site.outlook;
    const Vec2<TwinFloats> chances = site.draw(Use::roulette);
    const ScatteringSample<TwinFloats> sample = sample_scattering(surface, odds, site.draw(Use::direction), chances.y);
    const TwinFloats& density = sample.weight.density;
    const TwinFloats height = dot(site.vertex.normal, sample.direction);
    const TwinMask is_smooth = density == 0;
    TwinMask lanes = active && largest(sample.weight.total()) > 0 && !sample.dives &&
                     select(sample.crosses, -height, height) > 0 && as_mask(path.depth < scene_.bounces);
    lanes = lanes || (active && sample.is_straight);
    if (!any(lanes)) return;

    // A smooth lobe's weight is for radiance, and for the shading normal (Veach 1997).
    TwinFloats adjoint =
        surface.cos_eye * abs(height) /
        max(dot(site.vertex.normal, here.to_light) * abs(dot(surface.normal, sample.direction)), 1e-6F);
    if (site.has(Feature::solid_glass)) adjoint *= select(sample.crosses, square(site.crossing.eta), TwinFloats(1));
    Scattering<TwinFloats> weight{{0, 0, 0}, sample.weight.specular * adjoint, 0};
    if (any(lanes && !is_smooth)) {
        const Scattering<TwinFloats> sent =
            send_from(scene_, site.material, here.junction, sample.direction, here.to_light);
        weight = {select(is_smooth, weight.diffuse, sent.diffuse / density),
                  select(is_smooth, weight.specular, sent.specular / density), sent.density};
    }
    if (round_.photons != nullptr) lanes = lanes && (is_smooth || weight.density > Strategies::focusing_density);

    const TwinMask& straight = sample.is_straight;
    TwinInts history = path.state;
    const Vec3<TwinFloats> power = here.power * record_event(scene_, weight, site.draw(Use::event).x, history);
    const Rivalry<TwinFloats> next =
        after_leaving(here.rivalry, round_.strategies, abs(height), density, weight.density);
    path.throughput = select(straight, path.throughput * sample.weight.specular, power);
    path.state = select(straight, path.state, history);
    path.depth = select(straight, path.depth, path.depth + 1);
    path.rivalry = {select(straight, path.rivalry.last_edge, next.last_edge),
                    select(straight, path.rivalry.earlier, next.earlier), 0};
    site.send_on(path, sample.direction, sample.crosses, straight);

    const TwinFloats chance = min(TwinFloats(1), 1.5F * largest(path.throughput) / path.first_strength);
    path.throughput = path.throughput / chance;
    wave_.extend(path, lanes && chances.x < chance);
}

/// Connects the vertex to the camera.
void LightTracer::show(const Site<TwinFloats>& site, const LightVertex<TwinFloats>& here, const TwinMask& active,
                       Splats& splats) {
    const Exposure& exposure = round_.exposure;
    const Vertex<TwinFloats>& vertex = here.junction.vertex;
    const auto sighting = Sighting<TwinFloats>::of(
        exposure.lens.keys[0], vertex.position,
        exposure.lens.has_aperture ? in_disc(site.draw(Use::emitter_point)) : Vec2<TwinFloats>{0, 0});
    const Vec3<TwinFloats> pixel = exposure.lens.choose_pixel(sighting.pixel, site.draw(Use::emitter));
    const TwinFloats x = pixel.x + exposure.center_pixel().x;
    const TwinFloats y = pixel.y + exposure.center_pixel().y;
    const TwinMask is_seen =
        active && sighting.density > 0 && x >= 0 && y >= 0 && x < exposure.size.width && y < exposure.size.height;
    if (!any(is_seen)) return;

    const Vec3<TwinFloats> to_eye = unit(sighting.origin - vertex.position);
    const TwinFloats height = dot(vertex.normal, to_eye);
    const Scattering<TwinFloats> sent = send_from(scene_, site.material, here.junction, to_eye, here.to_light);
    const TwinFloats rivals =
        rivals_beyond(here.rivalry, sighting.density * abs(height) / round_.strategies.sightings, sent.density);
    TwinInts history = here.history;
    Vec3<TwinFloats> radiance = here.power * record_event(scene_, sent, site.draw(Use::event).y, history) *
                                band_tint(scene_, here.flags, 0) * (pixel.z * sighting.density / (1 + rivals));
    radiance =
        radiance * clamp_factor(scene_, radiance / TwinFloats(round_.strategies.sightings), as_mask(here.depth > 0));

    LaneBits lanes = bits_of(is_seen && largest(radiance) > 0 && mean_of(radiance) < 1e30F);
    for_each_lane(lanes & bits_of(height * vertex.side < 0), [&](int lane) {
        if (!scene_.parts[lane_of(site.hit.part, lane)].is_double_sided) lanes &= ~(LaneBits{1} << lane);
    });
    const Ray<TwinFloats> ray = ray_between(sighting.origin, vertex.beside(height < 0), site.path.ray);
    const Rays::Passage passage = exposure.rays.view_passage(ray, lanes, use_at(Use::emitter, site.step));
    wave_.ray_count += std::popcount(lanes);
    for_each_lane(passage.clear, [&](int lane) {
        const std::uint32_t passes =
            scene_.path_states != nullptr
                ? scene_.path_states[state_after(scene_.path_states, 0, lane_of(history, lane))].passes
                : 0;
        splats.add({to_int(lane_of(x, lane)), to_int(lane_of(y, lane))}, lane_of(radiance, lane) * passage.tints[lane],
                   passes);
    });
}

}  // namespace tondo
