#include "trace/wavefront.hpp"

#include <algorithm>

#include "trace/bounce.hpp"
#include "trace/subsurface.hpp"

namespace tondo {
namespace {

/// Passing through thin glass and diving are not bounces, so a path needs a limit of its own.
constexpr int most_extra_steps = 256;

constexpr int fields_in(std::size_t bytes) { return static_cast<int>(bytes / sizeof(float)); }

int arrival_fields(const TraceData& scene) {
    const std::size_t end = scene.media != nullptr        ? sizeof(Path<float>)
                            : scene.tree.nodes != nullptr ? offsetof(Path<float>, media)
                                                          : offsetof(Path<float>, last_normal);
    return fields_in(sizeof(Hit<float>) + end);
}

int vertex_fields(Features features) {
    return fields_in(sizeof(Vertex<float>) - (features ? 0 : sizeof(ExtraValues<float>)));
}

int most_segments(const TracedScene& scene) {
    int segments = 1;
    for (const Part& part : scene.parts()) segments = max(segments, part.key_count - 1);
    return segments;
}

}  // namespace

Wavefront::Wavefront(const Exposure& exposure, const TracedScene& scene)
    : exposure_(exposure),
      scene_(exposure.scene),
      segments_(most_segments(scene)),
      starts_(capacity),
      wave_(capacity, arrival_fields(scene_)),
      next_wave_(capacity, arrival_fields(scene_)),
      batch_(2 * batch_size, arrival_fields(scene_)),
      vertices_(2 * batch_size),
      counts_(scene.parts().size() * segments_) {}

void Wavefront::add_samples(std::span<const int> blocks, int samples) {
    samples_ = samples;
    step_ = 0;
    launch(blocks, samples);
    for (; next_wave_.size() > 0 && step_ <= scene_.bounces + most_extra_steps; ++step_) {
        std::swap(wave_, next_wave_);
        next_wave_.resize(0);
        sort_by_part();
        shade_wave();
    }
    next_wave_.resize(0);
    deliver(samples);
}

void Wavefront::launch(std::span<const int> blocks, int samples) {
    pixels_.clear();
    starts_.resize(0);
    for (const int index : blocks) {
        const Film::Block& block = exposure_.film.blocks()[index];
        for (int pixel = 0; pixel < Film::block_pixels; ++pixel) {
            pixels_.push_back(static_cast<std::size_t>(index) * Film::block_pixels + pixel);
            const Vec2<int> at = block.corner + Vec2<int>{pixel % Film::block_side, pixel / Film::block_side};
            const Vec2f place = convert<float>(at - exposure_.center_pixel);
            const std::int32_t seed = hash(exposure_.seed, at.y << 16 | at.x);
            for (int first = 0; first < samples; first += twin_lane_count) {
                starts_.append(
                    {{place.x, place.y}, seed, twin_lane_indices() + (block.samples + first), block.brightness},
                    min(samples - first, twin_lane_count));
            }
        }
    }
    slots_.assign(starts_.size(), {});
    for (int first = 0; first < starts_.size(); first += twin_lane_count) launch_vector(first, starts_.size());
}

void Wavefront::launch_vector(int first, int end) {
    Start<TwinFloats> start;
    starts_.load(first, end, start);
    const Ray<TwinFloats> ray =
        camera_ray(exposure_.lens, start.pixel, Sequence<TwinFloats>::at(start.seed, start.index));
    const Lanes lanes = first_twin_lanes(end - first);
    const Hit<TwinFloats> hit = exposure_.rays.first_hits(ray, bits_of(lanes));
    ray_count_ += std::popcount(bits_of(lanes));

    const Lanes is_hit = as_mask(hit.part != none);
    const int flags = Path<float>::is_sharp | (exposure_.film.contents().guides ? Path<float>::wants_guides : 0);
    const Arrival<TwinFloats> arrival{hit,
                                      {.ray = ray,
                                       .throughput = {1, 1, 1},
                                       .density = 0,
                                       .brightness = start.brightness,
                                       .first_strength = 1,
                                       .slot = twin_lane_indices() + first,
                                       .depth = 0,
                                       .flags = flags,
                                       .state = 0,
                                       .last_normal = {0, 0, 0}}};
    if (exposure_.film.contents().sky && !all(is_hit))
        add(arrival.path, look_at_sky(scene_.environment, {}, ray.direction).radiance, lanes && !is_hit);
    if (!any(is_hit)) return;
    for_each_lane(bits_of(is_hit), [&](int lane) { slots_[first + lane].is_hit = true; });
    next_wave_.push(arrival, bits_of(is_hit));
}

/// A counting sort that visits only the keys that occur, since there may be far more parts than paths.
void Wavefront::sort_by_part() {
    keys_.resize(wave_.size());
    order_.resize(wave_.size());
    runs_.clear();
    for (int index = 0; index < wave_.size(); ++index) {
        int key = wave_.get<std::int32_t>(offsetof(Arrival<float>, hit.part), index);
        if (segments_ > 1)
            key = key * segments_ +
                  segment_at(scene_.parts[key], wave_.get<float>(offsetof(Arrival<float>, path.ray.time), index));
        if (counts_[key]++ == 0) runs_.push_back({key});
        keys_[index] = key;
    }
    std::ranges::sort(runs_, {}, &Run::key);
    for (int start = 0; Run& run : runs_) start += run.count = std::exchange(counts_[run.key], start);
    for (int index = 0; index < wave_.size(); ++index) order_[counts_[keys_[index]]++] = index;
    for (const Run& run : runs_) counts_[run.key] = 0;
}

/// Vertices are found part by part, and then pooled, so that all parts with the same features share vectors.
void Wavefront::shade_wave() {
    const MaterialData* pooled = scene_.parts[runs_[0].key / segments_].material;
    std::span<const int> left = order_;
    for (const auto [key, count] : runs_) {
        const Part& part = scene_.parts[key / segments_];
        if (part.material->features != pooled->features || part.material->custom != pooled->custom)
            bounce_batch(*pooled);
        pooled = part.material;
        for (int done = 0; done < count;) {
            const int taken = min(count - done, batch_size - batch_.size());
            find_vertices(part, key % segments_, left.first(taken));
            left = left.subspan(taken);
            done += taken;
            if (batch_.size() == batch_size) bounce_batch(*pooled);
        }
    }
    bounce_batch(*pooled);
}

void Wavefront::find_vertices(const Part& part, int segment, std::span<const int> arrivals) {
    const int first = batch_.size();
    const int count = static_cast<int>(arrivals.size());
    const int vectors = (count + twin_lane_count - 1) / twin_lane_count;
    batch_.push(wave_, arrivals);
    vertices_.keep_fields(vertex_fields(part.material->features));

    Scratch& scratch = *scratch_;
    for (int vector = 0; vector < vectors; ++vector) {
        Arrival<TwinFloats>& arrival = scratch.arrivals[vector];
        batch_.load(first + vector * twin_lane_count, batch_.size(), arrival,
                    fields_in(offsetof(Arrival<float>, path.ray.sequence)));
        find_surface(scene_, part, segment, arrival.path.ray, arrival.hit, scratch.surfaces[vector],
                     scratch.vertices[vector]);
    }
    evaluate_material<TwinFloats>(*part.material, std::span(scratch.surfaces).first(vectors), part.needs.tangent,
                                  scratch.materials.data());
    for (int vector = 0; vector < vectors; ++vector) {
        Vertex<TwinFloats>& vertex = scratch.vertices[vector];
        std::memcpy(static_cast<void*>(&vertex.material), &scratch.materials[vector],
                    part.material->features ? sizeof vertex.material : offsetof(MaterialPoint<TwinFloats>, extra));
        settle_material(part, scratch.arrivals[vector].path.ray.direction, vertex);
        vertices_.append(vertex, min(count - vector * twin_lane_count, twin_lane_count));
    }
}

void Wavefront::bounce_batch(const MaterialData& material) {
    Arrival<TwinFloats>& arrival = scratch_->arrivals[0];
    Vertex<TwinFloats>& vertex = scratch_->vertices[0];
    for (int first = 0; first < batch_.size(); first += twin_lane_count) {
        batch_.load(first, batch_.size(), arrival);
        vertices_.load(first, batch_.size(), vertex);
        Bounce<TwinFloats, Wavefront>(scene_, material, step_, arrival.path, arrival.hit, vertex, *this)
            .run(first_twin_lanes(batch_.size() - first));
    }
    batch_.resize(0);
    vertices_.resize(0);
}

void Wavefront::add_to_passes(int slot, int state, const Vec3f& radiance) {
    if (!std::isfinite(mean_of(radiance))) return;
    for_each_lane(scene_.path_states[state].passes, [&](int pass) {
        Vec3f& sum = exposure_.film.light_path(pixels_[slot / samples_], pass);
        sum = sum + radiance;
    });
}

void Wavefront::add(const Path<TwinFloats>& path, const Rgb& radiance, const Lanes& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        const int slot = lane_of(path.slot, lane);
        slots_[slot].radiance = slots_[slot].radiance + lane_of(radiance, lane);
        if (scene_.path_states != nullptr) add_to_passes(slot, lane_of(path.state, lane), lane_of(radiance, lane));
    });
}

void Wavefront::connect(const Path<TwinFloats>& path, const Connection<TwinFloats>& connection, int use,
                        const Lanes& lanes) {
    const Rays::Passage passage = exposure_.rays.passage(connection.ray, bits_of(lanes), use);
    ray_count_ += std::popcount(bits_of(lanes));
    for_each_lane(passage.clear, [&](int lane) {
        Vec3f tint = passage.tints[lane];
        if (lane_of(connection.end.part, lane) != none) {
            const Hit<float> end = lane_of<Hit>(connection.end, lane);
            tint = tint * vertex_at(scene_, lane_of<Ray>(connection.ray, lane), end).material.emission *
                   presence_at(scene_.parts[end.part], end);
        }
        const Vec3f diffuse = lane_of(connection.diffuse, lane) * tint;
        const Vec3f specular = lane_of(connection.specular, lane) * tint;
        const int slot = lane_of(path.slot, lane);
        slots_[slot].radiance = slots_[slot].radiance + diffuse + specular;
        if (scene_.path_states == nullptr) return;
        const PathState& state = scene_.path_states[lane_of(path.state, lane)];
        add_to_passes(slot, state.after_diffuse, diffuse);
        add_to_passes(slot, state.after_specular, specular);
    });
}

void Wavefront::guide(const Path<TwinFloats>& path, const Rgb& albedo, const Rgb& normal, const Lanes& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        Film::Guides& guides = exposure_.film.guides(pixels_[lane_of(path.slot, lane) / samples_]);
        guides = {guides.albedo + each(lane_of(albedo, lane), saturate<float>), guides.normal + lane_of(normal, lane),
                  guides.count + 1};
    });
}

void Wavefront::extend(const Path<TwinFloats>& path, const Lanes& lanes) {
    // Embree takes rays on trust.
    const Ray<TwinFloats>& ray = path.ray;
    const Lanes is_sound =
        lanes && abs(dot(ray.direction, ray.direction) - 1) < 0.5F && dot(ray.origin, ray.origin) < 1e30F;
    if (!any(is_sound)) return;
    const Hit<TwinFloats> hit = exposure_.rays.hits(ray, bits_of(is_sound), bits_of(path.has(Path<float>::is_sharp)),
                                                    use_at(Use::direction, step_));
    ray_count_ += std::popcount(bits_of(is_sound));
    const Lanes is_hit = as_mask(hit.part != none);
    if (any(is_sound && !is_hit)) escape(scene_, path, is_sound && !is_hit, *this);
    if (any(is_hit)) next_wave_.push({hit, path}, bits_of(is_hit));
}

void Wavefront::dive(const Path<TwinFloats>& path, const Rgb& color, const Hit<TwinFloats>& hit, const Lanes& lanes) {
    for_each_lane(bits_of(lanes), [&](int lane) {
        const Part& part = scene_.parts[lane_of(hit.part, lane)];
        Path<float> walker = lane_of<Path>(path, lane);
        const std::optional<Hit<float>> exit =
            walk_below_surface(lane_of(color, lane), part.material->subsurface_radius / scene_.unit,
                               use_at(Use::walk, step_), walker, [&](const Ray<float>& ray) {
                                   ++ray_count_;
                                   return exposure_.rays.hit_on(part.object, ray);
                               });
        if (exit) next_wave_.push({*exit, walker});
    });
}

void Wavefront::deliver(int samples) {
    for (std::size_t index = 0; index < pixels_.size(); ++index) {
        Film::Pixel sum;
        for (const auto& [radiance, is_hit] : std::span(slots_).subspan(index * samples, samples)) {
            sum.hits += is_hit ? 1 : 0;
            const float brightness = mean_of(radiance);
            if (!(brightness < 1e15F)) continue;
            (is_hit ? sum.color : sum.sky) = (is_hit ? sum.color : sum.sky) + radiance;
            sum.squares += square(brightness);
        }
        Film::Pixel& pixel = exposure_.film.pixel(pixels_[index]);
        pixel = {pixel.color + sum.color, pixel.hits + sum.hits, pixel.sky + sum.sky, pixel.squares + sum.squares};
    }
}

}  // namespace tondo
