#include "trace/wave.hpp"

namespace tondo {
namespace {

int arrival_fields(const TraceData& scene, bool has_rivals) {
    const std::size_t end = has_rivals                    ? sizeof(Path<float>)
                            : scene.media != nullptr      ? offsetof(Path<float>, rivalry)
                            : scene.tree.nodes != nullptr ? offsetof(Path<float>, media)
                                                          : offsetof(Path<float>, last_normal);
    return fields_in(sizeof(Hit<float>) + end);
}

int most_segments(std::span<const Part> parts) {
    int segments = 1;
    for (const Part& part : parts) segments = max(segments, part.key_count - 1);
    return segments;
}

}  // namespace

Wave::Wave(const TraceData& scene, const Rays& rays, bool has_rivals)
    : scene_(scene),
      rays_(rays),
      segments_(most_segments(rays.parts())),
      current_(capacity + twin_lane_count, arrival_fields(scene, has_rivals)),
      next_(current_),
      batch_(2 * batch_size, arrival_fields(scene, has_rivals)),
      vertices_(2 * batch_size),
      counts_(rays.parts().size() * segments_) {}

TwinMask Wave::take(const Hit<TwinFloats>& hit, const Path<TwinFloats>& path, const TwinMask& lanes) {
    ray_count += std::popcount(bits_of(lanes));
    const TwinMask is_hit = as_mask(hit.part != none);
    if (any(is_hit)) push(Arrival<TwinFloats>{hit, path}, bits_of(is_hit));
    return lanes && !is_hit;
}

TwinMask Wave::extend(const Path<TwinFloats>& path, const TwinMask& lanes) {
    const TwinMask is_sound = lanes && path.is_sound();
    if (!any(is_sound)) return is_sound;
    return take(rays_.hits(path.ray, bits_of(is_sound), bits_of(path.has(Path<float>::is_sharp)),
                           use_at(Use::direction, step_)),
                path, is_sound);
}

TwinMask Wave::look(const Path<TwinFloats>& path, const TwinMask& lanes) {
    return take(rays_.first_hits(path.ray, bits_of(lanes)), path, lanes);
}

Rays::Passage Wave::passage(const Connection<TwinFloats>& connection, int use, const TwinMask& lanes) {
    Rays::Passage passage = rays_.passage(connection.ray, bits_of(lanes), use);
    ray_count += std::popcount(bits_of(lanes));
    for_each_lane(passage.clear & bits_of(connection.end.part != none), [&](int lane) {
        passage.tints[lane] = passage.tints[lane] * emission_at(scene_, lane_of<Ray>(connection.ray, lane),
                                                                lane_of<Hit>(connection.end, lane));
    });
    return passage;
}

void Wave::run(const Shade& shade) {
    for (step_ = 0; next_.size() > 0 && step_ <= scene_.bounces + most_extra_steps; ++step_) {
        std::swap(current_, next_);
        next_.resize(0);
        sort_by_part();
        shade_runs(shade);
    }
    next_.resize(0);
    step_ = 0;
}

/// A counting sort that visits only the keys that occur, since there may be far more parts than paths.
void Wave::sort_by_part() {
    keys_.resize(current_.size());
    order_.resize(current_.size());
    runs_.clear();
    for (int index = 0; index < current_.size(); ++index) {
        int key = current_.get<std::int32_t>(offsetof(Arrival<float>, hit.part), index);
        if (segments_ > 1)
            key = key * segments_ +
                  segment_at(scene_.parts[key], current_.get<float>(offsetof(Arrival<float>, path.ray.time), index));
        if (counts_[key]++ == 0) runs_.push_back({key});
        keys_[index] = key;
    }
    std::ranges::sort(runs_, {}, &Run::key);
    for (int start = 0; Run& run : runs_) start += run.count = std::exchange(counts_[run.key], start);
    for (int index = 0; index < current_.size(); ++index) order_[counts_[keys_[index]]++] = index;
    for (const Run& run : runs_) counts_[run.key] = 0;
}

/// Vertices are found part by part, and then pooled, so that all parts with the same features share vectors.
void Wave::shade_runs(const Shade& shade) {
    const MaterialData* pooled = scene_.parts[runs_[0].key / segments_].material;
    std::span<const int> left = order_;
    for (const auto [key, count] : runs_) {
        const Part& part = scene_.parts[key / segments_];
        if (!part.material->shades_like(*pooled)) shade_batch(*pooled, shade);
        pooled = part.material;
        for (int done = 0; done < count;) {
            const int taken = min(count - done, batch_size - batch_.size());
            find_vertices(part, key % segments_, left.first(taken));
            left = left.subspan(taken);
            done += taken;
            if (batch_.size() == batch_size) shade_batch(*pooled, shade);
        }
    }
    shade_batch(*pooled, shade);
}

void Wave::find_vertices(const Part& part, int segment, std::span<const int> arrivals) {
    const int first = batch_.size();
    const int count = static_cast<int>(arrivals.size());
    const int vectors = (count + twin_lane_count - 1) / twin_lane_count;
    batch_.push(current_, arrivals);
    vertices_.keep_fields(Columns<Vertex>::all_fields - unused_vertex_fields(part.material->features));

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
        settle_material(part, vertex);
        vertices_.append(vertex, min(count - vector * twin_lane_count, twin_lane_count));
    }
}

void Wave::shade_batch(const MaterialData& material, const Shade& shade) {
    Arrival<TwinFloats>& arrival = scratch_->arrivals[0];
    Vertex<TwinFloats>& vertex = scratch_->vertices[0];
    for (int first = 0; first < batch_.size(); first += twin_lane_count) {
        batch_.load(first, batch_.size(), arrival);
        vertices_.load(first, batch_.size(), vertex);
        Site<TwinFloats> site(scene_, material, step_, arrival, vertex);
        shade(site, first_twin_lanes(batch_.size() - first));
    }
    batch_.resize(0);
    vertices_.resize(0);
}

}  // namespace tondo
