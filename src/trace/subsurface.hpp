#pragma once

// A random walk through the inside of a mesh (Chiang et al. 2016).

#include "trace/path.hpp"

namespace tondo {

/// What each collision must keep for a thick slab to have this colour (van de Hulst's fit).
template <Lane Float>
TONDO_KERNEL Float single_scattering_albedo(Float color) {
    color = saturate(color);
    return saturate(1 - square(4.09712F + 4.20863F * color - sqrt(9.59217F + color * (41.6808F + 17.7126F * color))));
}

/// Follows the `lanes` of `path`, whose rays start below a surface of colour `color`, until they come out. A ray then
/// arrives at the returned hit from outside; the others miss. `find_exit(ray, lanes)` gives the nearest hit on the same
/// object.
template <Lane Float, class FindExit>
TONDO_SHARED Hit<Float> walk_below_surface(const Vec3<Float>& color, const Vec3<Float>& mean_free_path, int use,
                                           Path<Float>& path, MaskOf<Float> lanes, const FindExit& find_exit) {
    constexpr int most_collisions = 4096;
    const Vec3<Float> albedo = each(color, [](Float share) { return single_scattering_albedo(share); });
    const Vec3<Float> extinction = each(mean_free_path, [](Float length) { return 1 / max(length, Float(1e-7F)); });
    Ray<Float>& ray = path.ray;
    RandomStream<Float> random{hash(hash(ray.sequence.seed, IntOf<Float>(use)), ray.sequence.reversed_index)};

    // One colour draws all the distances. Each is weighted by its own density over the mean of all three.
    const Float third = 3 * ray.sequence.pair(use).x;
    const Float drawn = select(third < 1, extinction.x, select(third < 2, extinction.y, extinction.z));
    Vec3<Float> densities{1, 1, 1};
    Vec3<Float> kept{1, 1, 1};
    Hit<Float> exit{none, 0, {0, 0}, 0};
    for (int collision = 0; collision < most_collisions && any(lanes); ++collision) {
        ray.far = -logarithm(1 - random.next()) / drawn;
        const Hit<Float> hit = find_exit(ray, lanes);
        const MaskOf<Float> is_out = lanes && as_mask(hit.part != none);
        densities = densities * each(extinction * -select(is_out, hit.distance, ray.far),
                                     [](Float depth) { return exponential(depth); });
        densities = select(is_out, densities, densities * extinction);
        densities = densities * (3 / (densities.x + densities.y + densities.z));
        path.throughput = select(is_out, path.throughput * kept * densities, path.throughput);
        exit.replace(is_out, hit);

        kept = kept * albedo;
        const Float chance = min(Float(1), 4 * largest(kept * densities));
        kept = kept * (1 / chance);
        const MaskOf<Float> survives = random.next() < chance;
        lanes = lanes && !is_out && survives;
        ray.origin = select(lanes, ray.origin + ray.direction * ray.far, ray.origin);
        ray.direction = select(lanes, on_cap<Float>({random.next(), random.next()}, 2), ray.direction);
    }
    path.flags = path.flags | Path<Float>::is_surfacing;
    ray.direction = -ray.direction;
    ray.far = endless;
    return exit;
}

}  // namespace tondo
