#pragma once

// A random walk through the inside of a mesh (Chiang et al. 2016).

#include <optional>

#include "trace/path.hpp"

namespace tondo {

/// What each collision must keep for a thick slab to have this colour (van de Hulst's fit).
TONDO_KERNEL float single_scattering_albedo(float color) {
    color = saturate(color);
    return saturate(1 - square(4.09712F + 4.20863F * color - sqrt(9.59217F + color * (41.6808F + 17.7126F * color))));
}

/// Follows `path`, whose ray starts below a surface of colour `color`, until it comes out. Its ray then arrives at the
/// returned hit from outside. `find_exit(ray)` gives the nearest hit on the same object.
template <class FindExit>
TONDO_SHARED std::optional<Hit<float>> walk_below_surface(const Vec3f& color, const Vec3f& mean_free_path, int use,
                                                          Path<float>& path, const FindExit& find_exit) {
    constexpr int most_collisions = 4096;
    const Vec3f albedo = each(color, single_scattering_albedo);
    const Vec3f extinction = each(mean_free_path, [](float length) { return 1 / max(length, 1e-7F); });
    const auto sum = [](const Vec3f& v) { return v.x + v.y + v.z; };
    Ray<float>& ray = path.ray;
    RandomStream<float> random{hash(hash(ray.sequence.seed, use), ray.sequence.reversed_index)};

    // One colour draws all the distances. Each is weighted by its own density over the mean of all three.
    const float drawn = extinction[min(to_int(3 * ray.sequence.pair(use).x), 2)];
    Vec3f densities{1, 1, 1};
    Vec3f kept{1, 1, 1};
    for (int collision = 0; collision < most_collisions; ++collision) {
        ray.far = -std::log(1 - random.next()) / drawn;
        const Hit<float> hit = find_exit(ray);
        const bool is_out = hit.part != none;
        densities = densities * each(extinction * -(is_out ? hit.distance : ray.far), expf);
        if (!is_out) densities = densities * extinction;
        densities = densities * (3 / sum(densities));
        if (is_out) {
            path.throughput = path.throughput * kept * densities;
            path.flags |= Path<float>::is_surfacing;
            ray.direction = -ray.direction;
            ray.far = endless;
            return hit;
        }
        kept = kept * albedo;
        if (const float chance = 4 * largest(kept * densities); chance < 1) {
            if (random.next() >= chance) break;
            kept = kept / chance;
        }
        ray.origin = ray.origin + ray.direction * ray.far;
        ray.direction = on_cap<float>({random.next(), random.next()}, 2);
    }
    return std::nullopt;
}

}  // namespace tondo
