#pragma once

// The stages that trace queues of rays. A job is started, given the primitives that its traversal finds, and finished.

#include "gpu/queues.hpp"
#include "gpu/traversal.hpp"

namespace tondo::gpu {

/// What the rays of one path have in common.
struct Occasion {
    float time;
    Sequence<float> sequence;
    float unused;
};
static_assert(offsetof(Ray<float>, time) == path_occasion * sizeof(Row));
static_assert(sizeof(PathHead) == path_hit * sizeof(Row) && sizeof(ShadowRay) == shadow_end * sizeof(Row));

/// `path` is the ray's index in `queue`.
TONDO_KERNEL bool meets_visible(const Launch& launch, const Traversal& ray, const LeafPrimitive& triangle,
                                const PathQueue& queue, int path, bool is_from_camera, Hit<float>& hit) {
    return ray.meets_visible(
        launch.scene, triangle, is_from_camera, [&] { return queue.planes.read<Occasion>(path, path_occasion).time; },
        hit);
}

TONDO_KERNEL Ray<float> ray_of(const Launch& launch, const Vec3f& direction, int path) {
    const auto occasion = launch.paths.planes.read<Occasion>(path, path_occasion);
    return {{}, 0, direction, endless, occasion.time, occasion.sequence};
}

TONDO_KERNEL int path_use(const Launch& launch) {
    return launch.step == 0 ? 0 : use_at(Use::direction, launch.step - 1);
}
TONDO_KERNEL int shadow_use(const Launch& launch) {
    return use_at(use_of_light(launch.scene, launch.light), launch.step);
}

// These take values, so that a caller's stay in its registers.

TONDO_SHARED_RARE inline bool stops_by_alpha(const Launch& launch, int path, Hit<float> hit, int use) {
    return stops_ray(launch.scene, ray_of(launch, {}, path), hit, use, false, nullptr);
}

/// What is left of a shadow ray.
TONDO_SHARED_RARE inline Vec3f dim_shadow(const Launch& launch, Vec3f direction, int path, Hit<float> hit) {
    Vec3f tint{1, 1, 1};
    stops_ray(launch.scene, ray_of(launch, direction, path), hit, shadow_use(launch), false, &tint);
    return tint;
}

TONDO_SHARED_RARE inline Vec3f mapped_emission(const Launch& launch, Vec3f direction, int path, int index) {
    const auto end = launch.shadows.read<HitRow>(index, launch.light * shadow_planes + shadow_end);
    return emission_at(launch.scene, ray_of(launch, direction, path),
                       {float_bits(end.distance), end.element, end.weights, 0});
}

template <bool MayPass>
struct NearestJob {
    struct Memory {};

    Traversal ray;
    int index;
    std::int32_t part, element;
    Vec2f weights;

    /// Returns whether there is anything to do.
    TONDO_KERNEL bool start(const Launch& launch, int path) {
        const auto [origin, near, direction, far] = launch.paths.planes.read<Segment>(path);
        index = path;
        part = none;
        ray.start(launch.triangles, origin, direction, near, far);
        // A path that comes out from below a surface has its hit, and no length.
        return far > 0;
    }

    TONDO_KERNEL void test(const Launch& launch, const LeafPrimitive& triangle, Memory& /*memory*/) {
        Hit<float> hit;
        if (!meets_visible(launch, ray, triangle, launch.paths, index, launch.step == 0, hit)) return;
        if (hit.distance == ray.far && !wins_tie(hit.part, hit.element, part, element)) return;
        if (MayPass && (triangle.flags & LeafPrimitive::may_pass) != 0 &&
            !stops_by_alpha(launch, index, hit, path_use(launch)))
            return;
        part = hit.part, element = hit.element, weights = hit.weights, ray.far = hit.distance;
    }

    TONDO_KERNEL void finish(const Launch& launch, const Memory& /*memory*/) const {
        write_hit(launch.paths, index, {part, element, weights, ray.far});
    }
};

template <Reading Reads>
struct ShadowJob {
    /// Glass is put off until the ray is known to be clear, when many threads work it out together.
    struct Memory {
        std::array<Hit<float>, Reads == Reading::thin_glass ? 8 : 1> panes;
        Vec3f tint;  ///< Of those that did not fit.
    };

    Traversal ray;
    int index, path;
    int pane_count;  ///< Below 0 if it is blocked.

    TONDO_KERNEL bool start(const Launch& launch, int entry) {
        const auto [origin, source, direction, far] = launch.shadows.read<Segment>(entry, launch.light * shadow_planes);
        index = entry;
        path = max(float_bits(source), ~float_bits(source));
        pane_count = 0;
        ray.start(launch.triangles, origin, direction, 0, far);
        return true;
    }

    TONDO_KERNEL void test(const Launch& launch, const LeafPrimitive& triangle, Memory& memory) {
        Hit<float> hit;
        if (!meets_visible(launch, ray, triangle, launch.paths, path, false, hit)) return;
        if (Reads != Reading::nothing && (triangle.flags & LeafPrimitive::may_pass) != 0) {
            if (Reads == Reading::thin_glass &&
                launch.scene.parts[hit.part].material->features.has(Feature::thin_glass))
                return put_off(launch, hit, memory);
            if (!stops_by_alpha(launch, path, hit, shadow_use(launch))) return;
        }
        pane_count = -1;
        ray.stop();
    }

    TONDO_KERNEL void put_off(const Launch& launch, const Hit<float>& hit, Memory& memory) {
        if (pane_count == 0) memory.tint = {1, 1, 1};
        if (pane_count < static_cast<int>(memory.panes.size())) {
            memory.panes[pane_count++] = hit;
        } else {
            memory.tint = memory.tint * dim_shadow(launch, ray.direction, path, hit);
        }
    }

    TONDO_KERNEL void finish(const Launch& launch, const Memory& memory) const {
        if (pane_count < 0) return;
        Vec3f factor = Reads == Reading::thin_glass && pane_count > 0 ? memory.tint : Vec3f{1, 1, 1};
        for (int pane = 0; Reads == Reading::thin_glass && pane < pane_count; ++pane)
            factor = factor * dim_shadow(launch, ray.direction, path, memory.panes[pane]);
        const int plane = launch.light * shadow_planes;
        const auto [light, slot] = launch.shadows.read<LightRow>(index, plane + shadow_light);
        if (Reads != Reading::nothing && launch.shadows.read<LightRow>(index, plane).tag < 0)
            factor = factor * mapped_emission(launch, ray.direction, path, index);
        if (launch.passes == 0) return add_light(launch, slot, 0, light * factor);
        const auto [specular, state] = launch.shadows.read<LightRow>(index, plane + shadow_specular);
        add_light(launch, slot, 0, (light + specular) * factor);
        add_to_passes(launch, slot, launch.scene.path_states[state].after_diffuse, light * factor);
        add_to_passes(launch, slot, launch.scene.path_states[state].after_specular, specular * factor);
    }
};

}  // namespace tondo::gpu
