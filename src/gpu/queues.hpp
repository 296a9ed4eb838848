#pragma once

// The records in a wave's queues, and the sink that `Bounce` fills them through.

#include "gpu/launch.hpp"

namespace tondo::gpu {

/// The index of a new entry in a queue.
TONDO_KERNEL int claim(std::int32_t& count) {
#ifdef __CUDA_ARCH__
    // One thread claims for all of its warp that are here, which also keeps neighbours together.
    const unsigned present = __activemask();
    const unsigned earlier = present & ~(~0U << threadIdx.x % 32);
    const int first = earlier == 0 ? atomicAdd(&count, count_bits(present)) : 0;
    return __shfl_sync(present, first, lowest_bit(present)) + count_bits(earlier);
#else
    return count++;
#endif
}

/// The start of a `Path`, which is all that most scenes need.
struct PathHead {
    Ray<float> ray;
    Vec3f throughput;
    float density, brightness, first_strength;
    std::int32_t slot, depth, flags, state;
    Vec3f last_normal;
};

/// The start of a `Ray`.
struct Segment {
    Vec3f origin;
    float near;
    Vec3f direction;
    float far;
};

struct HitRow {
    std::int32_t element;
    Vec2f weights;
    float distance;
};

struct LightRow {
    Vec3f light;
    std::int32_t tag;
};

/// Its light is all diffuse, unless there are light-path passes.
struct ShadowRay {
    Vec3f origin;
    std::int32_t
        path;  ///< Its index in `Launch::paths`; less than 0, and complemented, if it ends on an emitter's map.
    Vec3f direction;
    float far;
    Vec3f diffuse;
    std::int32_t slot;
};

TONDO_KERNEL Path<float> read_path(const Launch& launch, const PathQueue& queue, int index) {
    const auto head = queue.planes.read<PathHead>(index);
    Path<float> path{head.ray,  head.throughput, head.density, head.brightness, head.first_strength,
                     head.slot, head.depth,      head.flags,   head.state,      head.last_normal};
    if (launch.scene.media != nullptr) path.media = queue.planes.read<MediumStack<float>>(index, path_media);
    return path;
}

TONDO_KERNEL void write_path(const Launch& launch, const PathQueue& queue, int index, const Path<float>& path) {
    queue.planes.write(index, PathHead{path.ray, path.throughput, path.density, path.brightness, path.first_strength,
                                       path.slot, path.depth, path.flags, path.state, path.last_normal});
    if (launch.scene.media != nullptr) queue.planes.write(index, path.media, path_media);
}

TONDO_KERNEL Hit<float> read_hit(const PathQueue& queue, int index) {
    const auto row = queue.planes.read<HitRow>(index, path_hit);
    return {queue.parts[index], row.element, row.weights, row.distance};
}

TONDO_KERNEL void write_hit(const PathQueue& queue, int index, const Hit<float>& hit) {
    queue.parts[index] = hit.part;
    queue.planes.write(index, HitRow{hit.element, hit.weights, hit.distance}, path_hit);
}

TONDO_KERNEL void add_light(const Launch& launch, int slot, int plane, const Vec3f& light) {
    const auto sum = launch.slots.read<LightRow>(slot, plane);
    launch.slots.write(slot, LightRow{sum.light + light, sum.tag}, plane);
}

TONDO_KERNEL void add_to_passes(const Launch& launch, int slot, int state, const Vec3f& light) {
    if (launch.passes == 0 || !(mean_of(light) < endless)) return;
    for_each_lane(launch.scene.path_states[state].passes,
                  [&](int pass) { add_light(launch, slot, Launch::pass_plane + pass, light); });
}

/// For the path at `index` of `Launch::paths`.
class QueueSink {
public:
    TONDO_KERNEL QueueSink(const Launch& launch, int index) : launch_(launch), index_(index) {}

    TONDO_KERNEL void add(const Path<float>& path, const Vec3f& radiance, bool is_active) const {
        if (!is_active) return;
        add_light(launch_, path.slot, 0, radiance);
        add_to_passes(launch_, path.slot, path.state, radiance);
    }

    TONDO_KERNEL void connect(const Path<float>& path, const Connection<float>& connection, int light,
                              bool is_active) const {
        if (!is_active) return;
        const int index = claim(launch_.counts[first_shadow_count + light]);
        const int plane = light * shadow_planes;
        const auto& [ray, diffuse, specular, end] = connection;
        launch_.shadows.write(index,
                              ShadowRay{ray.origin, end.part == none ? index_ : ~index_, ray.direction, ray.far,
                                        launch_.passes > 0 ? diffuse : diffuse + specular, path.slot},
                              plane);
        if (end.part != none)
            launch_.shadows.write(index, HitRow{end.element, end.weights, float_from_bits(end.part)},
                                  plane + shadow_end);
        if (launch_.passes > 0) launch_.shadows.write(index, LightRow{specular, path.state}, plane + shadow_specular);
    }

    TONDO_KERNEL void guide(const Path<float>& path, const Vec3f& albedo, const Vec3f& normal, bool is_active) const {
        if (!is_active) return;
        launch_.slots.write(path.slot, std::array{LightRow{albedo, 1}, LightRow{normal, 0}}, Launch::guide_plane);
    }

    TONDO_KERNEL void extend(const Path<float>& path, bool is_active) const {
        if (is_active && path.is_sound()) write_path(launch_, launch_.next, claim(launch_.counts[next_count]), path);
    }

    TONDO_KERNEL void dive(const Path<float>& path, const Vec3f& color, const Hit<float>& hit, bool is_active) const {
        if (!is_active || !path.is_sound()) return;
        const int index = claim(launch_.counts[dive_count]);
        write_path(launch_, launch_.dives, index, path);
        launch_.dives.planes.write(index, LightRow{color, hit.part}, path_color);
    }

private:
    const Launch& launch_;
    int index_;
};

}  // namespace tondo::gpu
