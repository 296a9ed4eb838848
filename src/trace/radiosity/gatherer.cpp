#include "trace/radiosity/gatherer.hpp"

#include "trace/bounce.hpp"

namespace tondo {

void Gatherer::gather(const Job& job, std::span<Gathered> gathered) {
    samples_ = job.samples;
    launch(job);
    wave_.run([&](Site<TwinFloats>& site, const TwinMask& lanes) { land(site, lanes, job.light); });

    for (std::size_t index = 0; index < job.sides.size(); ++index) {
        const std::span<const Sample> samples = std::span(slots_).subspan(index * samples_, samples_);
        const auto estimate = [&](Vec3f Sample::* part) {
            Vec3f sum{};
            float squares = 0;
            for (const Sample& sample : samples) {
                if (!(mean_of(sample.*part) < 1e15F)) continue;
                sum = sum + sample.*part;
                squares += square(mean_of(sample.*part));
            }
            const float share = 1 / to_float(samples_);
            return Estimate{sum * share, max(0.F, squares * share - square(mean_of(sum) * share)) * share};
        };
        const auto backs = std::ranges::count_if(
            samples, [](const Sample& sample) { return sample.seen.side != none && sample.seen.side % 2 == 1; });
        gathered[job.sides[index]] = {estimate(&Sample::direct), estimate(&Sample::indirect),
                                      10 * backs > 3 * samples_};
    }
}

void Gatherer::append_form_factors(int index, std::vector<FormFactor>& row) const {
    for (const Sample& sample : std::span(slots_).subspan(static_cast<std::size_t>(index) * samples_, samples_)) {
        if (sample.seen.side != none && sample.seen.albedo != 0) row.push_back(sample.seen);
    }
}

void Gatherer::launch(const Job& job) {
    starts_.resize(0);
    for (const int side : job.sides) {
        const Hit<float>& anchor = job.anchors[side / 2];
        const Vec3f normal = mesh_.nodes()[side / 2].normal * (side % 2 == 0 ? 1.F : -1.F);
        SurfacePoint<float> surface;
        Vertex<float> vertex;
        find_surface(scene_, scene_.parts[anchor.part], 0, {.direction = -normal}, anchor, surface, vertex);
        // From the smooth surface, or the facets of a round thing would shade each other.
        const Vec3f origin = vertex.beside(false, vertex.lift);
        for (int first = 0; first < job.samples; first += twin_lane_count) {
            starts_.append(
                {spread<TwinFloats>(origin), spread<TwinFloats>(normal), vertex.margin,
                 job.light.empty() ? 0 : mean_of(job.light[side]), hash(job.seed, side), twin_lane_indices() + first},
                min(job.samples - first, twin_lane_count));
        }
    }
    slots_.assign(starts_.size(), {});
    for (int first = 0; first < starts_.size(); first += twin_lane_count) launch_vector(first);
}

void Gatherer::launch_vector(int first) {
    Start<TwinFloats> start;
    starts_.load(first, starts_.size(), start);
    const TwinMask active = first_twin_lanes(starts_.size() - first);
    const auto sequence = Sequence<TwinFloats>::at(start.seed, start.index);
    const Vec3<TwinFloats> local = by_cosine(sequence.pair(use_at(Use::direction)));
    const Path<TwinFloats> path{
        .ray = {start.origin, 0, Basis<TwinFloats>::around(start.normal).to_outer(local), endless, 0, sequence},
        .throughput = {1, 1, 1},
        .density = local.z / pi,
        .brightness = 0,
        .first_strength = 1,
        .slot = twin_lane_indices() + first,
        .depth = 0,
        .flags = 0,
        .state = 0,
        .last_normal = start.normal};

    const auto connect = [&](const LightSample<TwinFloats>& light, Use use) {
        const TwinFloats lambert = saturate(dot(start.normal, light.to_light)) / pi;
        Vec3<TwinFloats> radiance = light.irradiance * (lambert * share_of(light.density, lambert));
        // A ray that could add little is seldom worth tracing.
        const TwinFloats chance =
            min(TwinFloats(1), largest(radiance * light.mean) / (0.1F * start.brightness + 1e-30F));
        const TwinMask lanes = active && sequence.pair(use_at(Use::event)).x < chance && largest(radiance) > 0;
        radiance = radiance * select(as_mask(light.end.part == none), light.mean, splat(TwinFloats(1))) / chance;
        if (!any(lanes)) return;
        const Rays::Passage passage =
            wave_.passage({.ray = {start.origin, 0, light.to_light, light.distance, 0, sequence}, .end = light.end},
                          use_at(use), lanes);
        for_each_lane(passage.clear, [&](int lane) {
            slots_[first + lane].direct = slots_[first + lane].direct + lane_of(radiance, lane) * passage.tints[lane];
        });
    };
    for (const LightData& sun : scene_.suns) connect(sample_sun(sun, sequence, use_at(Use::sun)), Use::sun);
    if (scene_.sky.quads != nullptr) connect(sample_environment(scene_, sequence.pair(use_at(Use::sky))), Use::sky);
    if (scene_.tree.nodes != nullptr) {
        connect(sample_emitter(scene_.tree, start.origin, start.normal, start.margin, active,
                               sequence.pair(use_at(Use::emitter)).x, sequence.pair(use_at(Use::emitter_point))),
                Use::emitter);
    }
    extend(path, active);
}

void Gatherer::extend(const Path<TwinFloats>& path, const TwinMask& lanes) {
    if (const TwinMask misses = wave_.extend(path, lanes); any(misses)) escape(scene_, path, misses, *this);
}

void Gatherer::add(const Path<TwinFloats>& path, const Vec3<TwinFloats>& radiance, const TwinMask& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        Vec3f& sum = slots_[lane_of(path.slot, lane)].direct;
        sum = sum + lane_of(radiance, lane);
    });
}

void Gatherer::land(Site<TwinFloats>& site, const TwinMask& lanes, std::span<const Vec3f> light) {
    Path<TwinFloats>& path = site.path;
    const MaterialPoint<TwinFloats>& material = site.vertex.material;
    if (const TwinMask shines = lanes && largest(material.emission) > 0; any(shines))
        add(path, material.emission * path.throughput * share_of(path.density, site.emitter_density(shines)), shines);

    const Vec3<TwinFloats> albedo = path.throughput * material.base_color;
    const TwinFloats u = site.draw(Use::roulette).x;
    const TwinMask passes =
        site.has(any_glass) ? lanes && site.draw(Use::roulette).y < material.extra.transmission : TwinMask(false);
    for_each_lane(bits_of(lanes && !passes), [&](int lane) {
        const Hit<float> hit = lane_of<Hit>(site.hit, lane);
        if (!PatchMesh::has_patches(scene_.parts[hit.part])) return;
        const auto [patch, weights] = mesh_.find(hit);
        const auto side_at = [&](int corner) {
            return 2 * patch.nodes[corner] + (lane_of(site.vertex.side, lane) > 0 ? 0 : 1);
        };
        Sample& sample = slots_[lane_of(path.slot, lane)];
        const float choice = lane_of(u, lane);
        sample.seen = FormFactor::of(side_at(choice < weights.x               ? 0
                                             : choice < weights.x + weights.y ? 1
                                                                              : 2),
                                     lane_of(albedo, lane));
        if (!light.empty())
            sample.indirect = lane_of(albedo, lane) * (light[side_at(0)] * weights.x + light[side_at(1)] * weights.y +
                                                       light[side_at(2)] * weights.z);
    });
    if (!any(passes)) return;

    // Glass only tints the light.
    path.throughput = albedo;
    site.send_on(path, path.ray.direction, TwinMask(true), TwinMask(true));
    extend(path, passes);
}

}  // namespace tondo
