#include "trace/bidirectional/rivals.hpp"

#include "trace/bounce.hpp"

namespace tondo {

TwinFloats Rivals::at_sky(const Path<TwinFloats>& path, const TwinFloats& table_density) const {
    return times(path.rivalry.earlier,
                 heuristic(round_.emission.from_sky(path.ray.origin, -path.ray.direction, table_density)));
}

TwinFloats Rivals::at_sun(const Path<TwinFloats>& path, const LightData& sun) const {
    return times(path.rivalry.earlier, heuristic(round_.emission.from_sun(sun, path.ray.origin, -path.ray.direction)));
}

TwinFloats Rivals::at_emitter(const Site<TwinFloats>& site) const {
    const TwinMask is_sampled = as_mask(site.vertex.leaf != none);
    if (!any(is_sampled)) return 0;
    const TwinInts link = float_bits(fetch<LightNode, TwinFloats>(scene_.tree.nodes, max(site.vertex.leaf, 0)).link);
    const TwinFloats density =
        round_.emission.from_emitter(max(-1 - link, 0), site.vertex.position, -site.path.ray.direction);
    return select(is_sampled, times(site.path.rivalry.earlier, heuristic(density)), TwinFloats(0));
}

void Rivals::arrive(const Site<TwinFloats>& site, const TwinMask& is_surfacing) {
    const Path<TwinFloats>& path = site.path;
    copy_vertex(junction_.vertex, site.vertex, site.material.features);
    const TwinFloats cosine = -dot(site.vertex.normal, path.ray.direction);
    here_ = after_arriving(path.rivalry, square(site.hit.distance), cosine);
    if (const TwinMask is_first = as_mask(path.depth == 0); round_.strategies.sightings > 0 && any(is_first)) {
        const TwinFloats density =
            Sighting<TwinFloats>::of(round_.exposure.lens.keys[0], site.vertex.position, {0, 0}).density;
        here_.last_edge =
            select(is_first, heuristic(round_.strategies.sightings / (density * cosine)), here_.last_edge);
    }

    // No path from a light hits a point or a line, or walks below a surface.
    std::array<float, twin_lane_count> corners{};
    for (int lane = 0; lane < twin_lane_count; ++lane)
        corners[lane] = static_cast<float>(scene_.parts[lane_of(site.hit.part, lane)].topology);
    is_reachable_ = load_twin(corners.data()) == static_cast<float>(Topology::triangles);
    const TwinFloats kept = select(is_reachable_ && !is_surfacing, TwinFloats(1), TwinFloats(0));
    here_ = {here_.last_edge * kept, here_.earlier * kept, here_.last_merge * kept};
}

void Rivals::look(const Site<TwinFloats>& site) {
    if (site.has(Feature::solid_glass)) junction_.eta = site.crossing.eta;
}

TwinMask Rivals::passes_light(const TwinFloats& density) const {
    return round_.photons != nullptr ? density == 0 || density > Strategies::focusing_density : TwinMask(true);
}

TwinFloats Rivals::reverse_density(const Site<TwinFloats>& site, const Vec3<TwinFloats>& to_light,
                                   const TwinMask& lanes) const {
    const TwinMask matters = lanes && here_.earlier + here_.last_merge > 0;
    if (!any(matters)) return 0;
    return select(matters, scatter_at(scene_, site.material, junction_, to_light, site.outlook.surface.to_eye).density,
                  TwinFloats(0));
}

void Rivals::share_light(const Site<TwinFloats>& site, const LightSample<TwinFloats>& light, Use use,
                         const LightData* sun, const TwinMask& highlights, Scattering<TwinFloats>& scattered) const {
    const TwinFloats height = dot(site.vertex.normal, light.to_light);
    const TwinMask lanes = height * dot(site.outlook.surface.normal, light.to_light) > 0 && scattered.density > 0;
    const TwinFloats reverse = reverse_density(site, light.to_light, lanes && passes_light(scattered.density));
    if (!any(lanes && here_.last_edge + reverse > 0)) return;

    const Emission& emission = round_.emission;
    const Vec3<TwinFloats>& position = site.vertex.position;
    const TwinFloats emitted =
        use == Use::sky ? emission.from_sky(position, -light.to_light, light.density)
        : use == Use::sun
            ? emission.from_sun(*sun, position, -light.to_light)
            : emission.from_emitter(light.emitter, position + light.to_light * light.distance, -light.to_light);
    const TwinFloats sampled =
        select(light.density > 0, light.density, use == Use::sun ? 1 : light.chance * square(light.distance));
    const TwinFloats rest =
        select(lanes, rivals_beyond(here_, emitted * abs(height) / sampled, reverse), TwinFloats(0));
    const TwinFloats left =
        share_of(light.density, scattered.density, rest) / share_of(light.density, scattered.density);

    // The highlight of a smooth lobe has no rival.
    const Vec3<TwinFloats> rough =
        any(highlights) ? scatter(site.outlook.surface, site.outlook.odds, light.to_light, TwinMask(false)).specular
                        : scattered.specular;
    scattered.diffuse = scattered.diffuse * left;
    scattered.specular = scattered.specular - rough * (1 - left);
}

void Rivals::meet_light_paths(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink) {
    const TwinMask lanes = active && has_rough_lobe(site);
    if (!any(lanes)) return;
    if (round_.photons != nullptr) {
        if (!round_.photons->is_empty()) merge(site, lanes && is_reachable_, sink);
    } else if (light_vertices.per_path() > 0) {
        join(site, lanes, sink);
    }
}

void Rivals::join(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink) {
    const Path<TwinFloats>& path = site.path;
    LightVertex<TwinFloats> light;
    const MaterialData& material = light_vertices.draw(choices.next(), light);
    const Vertex<TwinFloats>& far = light.junction.vertex;
    const Vec3<TwinFloats> offset = far.position - site.vertex.position;
    const TwinFloats span = dot(offset, offset);
    const Vec3<TwinFloats> to_light = unit(offset);
    const TwinFloats height = dot(site.vertex.normal, to_light);
    const TwinFloats far_height = -dot(far.normal, to_light);

    const Scattering<TwinFloats> scattered =
        scatter(site.outlook.surface, site.outlook.odds, to_light, TwinMask(false));
    TwinMask lanes = active && largest(scattered.total()) > 0 &&
                     height * dot(site.outlook.surface.normal, to_light) > 0 && span > 1e-14F &&
                     as_mask(path.depth + light.depth < scene_.bounces);
    if (!material.features.has(any_transmission)) lanes = lanes && far_height > 0;
    if (!any(lanes)) return;

    const Scattering<TwinFloats> sent = send_from(scene_, material, light.junction, -to_light, light.to_light);
    const TwinFloats forward = scatter_at(scene_, material, light.junction, light.to_light, -to_light).density;
    const TwinFloats scale = 1 / (span * round_.strategies.joins);
    const TwinFloats rivals =
        rivals_beyond(light.rivalry, scattered.density * abs(far_height) * scale, sent.density) +
        rivals_beyond(here_, forward * abs(height) * scale, reverse_density(site, to_light, lanes));
    const Vec2<TwinFloats> u = site.draw(Use::walk);
    Vec3<TwinFloats> carried = path.throughput * light.power * record_event(scene_, sent, u.x, light.history) *
                               band_tint(scene_, light.flags, path.flags) * site.clarity(height < 0, sqrt(span)) *
                               (light_vertices.per_path() / (span * (1 + rivals)));

    // Most connections bring next to nothing, and are seldom worth a ray.
    const Vec3<TwinFloats> expected = carried * scattered.total();
    const TwinFloats chance = min(TwinFloats(1), largest(expected) / (0.1F * path.brightness + 1e-30F));
    lanes = lanes && largest(expected) > 0 && u.y < chance;
    if (!any(lanes)) return;
    carried = carried * (clamp_factor(scene_, expected, TwinMask(true)) / chance);
    const Ray<TwinFloats> ray = ray_between(site.vertex.beside(height < 0), far.beside(far_height < 0), path.ray);
    sink.connect(path, {ray, scattered.diffuse * carried, scattered.specular * carried, {none}},
                 static_cast<int>(scene_.suns.size()) + 2, lanes, light.history);
}

void Rivals::merge(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink) {
    const Path<TwinFloats>& path = site.path;
    const TwinFloats u = site.draw(Use::event).y;
    std::array<std::array<std::int32_t, twin_lane_count>, PhotonMap::most_picks> picked{};
    std::array<std::int32_t, twin_lane_count> counts{};
    std::array<float, twin_lane_count> weights{};
    for_each_lane(bits_of(active), [&](int lane) {
        const PhotonMap::Picks picks =
            round_.photons->pick(lane_of(site.vertex.position, lane), lane_of(u, lane), found_);
        for (int index = 0; index < picks.count; ++index) picked[index][lane] = picks.photons[index];
        counts[lane] = picks.count;
        weights[lane] = picks.weight;
    });

    const float area = round_.strategies.merge_area;
    for (int index = 0; any(load_twin(counts.data()) > index); ++index) {
        const Photon<TwinFloats> photon =
            fetch<Photon, TwinFloats>(round_.photons->photons(), load_twin(picked[index].data()));
        const Scattering<TwinFloats> scattered =
            scatter(site.outlook.surface, site.outlook.odds, photon.to_light, TwinMask(false));
        const TwinMask lanes =
            as_mask(load_twin(counts.data()) > index) && !passes_light(scattered.density) &&
            abs(dot(photon.normal, site.vertex.normal)) > 0.5F &&
            dot(site.vertex.normal, photon.to_light) * dot(site.outlook.surface.normal, photon.to_light) > 0 &&
            to_float(path.depth) + photon.depth <= scene_.bounces;
        Vec3<TwinFloats> carried =
            path.throughput * photon.power * band_tint(scene_, float_bits(photon.flags), path.flags) *
            (load_twin(weights.data()) / (area * (1 + times(photon.rivals, heuristic(scattered.density / area)))));
        carried = carried * clamp_factor(scene_, carried * scattered.total(), TwinMask(true));
        sink.gather(path, scattered.diffuse * carried, scattered.specular * carried, float_bits(photon.history), lanes);
    }
}

void Rivals::leave(Site<TwinFloats>& site, const ScatteringSample<TwinFloats>& sample) const {
    const TwinFloats& density = sample.weight.density;
    const TwinFloats height = dot(site.vertex.normal, sample.direction);
    const TwinMask passes = passes_light(density);
    Rivalry<TwinFloats> next = after_leaving(here_, round_.strategies, abs(height), density,
                                             reverse_density(site, sample.direction, passes && density > 0));
    next.last_merge = select(!passes && is_reachable_, heuristic(round_.strategies.merge_area * abs(height) / density),
                             TwinFloats(0));

    // Nor does a path from a light come from the side that the shading normal alone allows.
    const TwinFloats kept =
        select(select(sample.crosses, -height, height) > 0 && !sample.dives, TwinFloats(1), TwinFloats(0));
    Rivalry<TwinFloats>& rivalry = site.path.rivalry;
    const auto take = [&](TwinFloats Rivalry<TwinFloats>::* sum) {
        rivalry.*sum = select(sample.is_straight, rivalry.*sum, next.*sum * kept);
    };
    take(&Rivalry<TwinFloats>::last_edge);
    take(&Rivalry<TwinFloats>::earlier);
    take(&Rivalry<TwinFloats>::last_merge);
}

}  // namespace tondo
