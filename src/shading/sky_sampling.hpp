#pragma once

// Draws directions in proportion to an environment's light, by warping down a quadtree (Clarberg et al. 2005).

#include "math/warps.hpp"
#include "shading/environment.hpp"

namespace tondo {

/// A square of cells over the equirectangular map.
struct SkyTable {
    /// Level by level from the root, and row by row in each: the chances of a cell's four children, which sum to its
    /// own. Null if the environment is even, so that it is not worth sampling.
    const Vec4f* quads = nullptr;
    int depth = 0;  ///< There are 2 to this power cells each way.

    static constexpr int level_start(int level) { return ((1 << 2 * level) - 1) / 3; }

    /// For each unit of solid angle, in a cell of that `chance`.
    template <Lane Float>
    TONDO_KERNEL Float density(Float chance, Float sin_polar) const {
        return chance * (to_float(1 << 2 * depth) / (2 * square(pi))) / max(sin_polar, 1e-5F);
    }
};

template <Lane Float>
struct SkySample {
    Vec3<Float> direction;
    Vec3<Float> radiance;
    Float density;
};

template <Lane Float>
TONDO_SHARED SkySample<Float> sample_sky(const EnvironmentData& environment, const SkyTable& table, Vec2<Float> u) {
    using Int = IntOf<Float>;
    Int x = 0;
    Int y = 0;
    Float chance = 1;
    for (int level = 0; level < table.depth; ++level) {
        const Vec4<Float> quad =
            Gather<Int>(((y << level) + x + SkyTable::level_start(level)) << 2).floats(table.quads);
        const MaskOf<Float> is_top = decide(u.y, (quad.x + quad.y) / (quad.x + quad.y + quad.z + quad.w));
        const Float left = select(is_top, quad.x, quad.z);
        const Float right = select(is_top, quad.y, quad.w);
        const MaskOf<Float> is_left = decide(u.x, left / (left + right));
        chance = select(is_left, left, right);
        x = x + x + select(is_left, Int(0), Int(1));
        y = y + y + select(is_top, Int(0), Int(1));
    }
    const Vec2<Float> uv = Vec2<Float>{to_float(x) + u.x, to_float(y) + u.y} * Float(1 / to_float(1 << table.depth));
    const Vec2<Float> azimuth = on_circle(uv.x - 0.5F);
    const Vec2<Float> polar = on_circle(uv.y * 0.5F);
    const Vec3<Float> direction{azimuth.x * polar.y, polar.x, azimuth.y * polar.y};
    return {environment.world_from_map.vector(direction), panorama_radiance(environment, uv),
            table.density(chance, polar.y)};
}

/// What is seen along `direction`, and the density with which `sample_sky` finds it.
template <Lane Float>
TONDO_SHARED SkySample<Float> look_at_sky(const EnvironmentData& environment, const SkyTable& table,
                                          const Vec3<Float>& direction) {
    using Int = IntOf<Float>;
    if (environment.panorama == nullptr) return {direction, spread<Float>(environment.tint), 0};
    const Vec3<Float> local = environment.map_from_world.vector(direction);
    const Vec2<Float> uv = equirectangular_from_direction(local);
    if (table.quads == nullptr) return {direction, panorama_radiance(environment, uv), 0};

    const int side = 1 << table.depth;
    const Int x = min(to_int(uv.x * to_float(side)), side - 1);
    const Int y = min(to_int(uv.y * to_float(side)), side - 1);
    const int last = table.depth - 1;
    const Int word = (((y >> 1 << last) + (x >> 1) + SkyTable::level_start(last)) << 2) + ((y & 1) << 1) + (x & 1);
    return {direction, panorama_radiance(environment, uv),
            table.density(Gather<Int>(word).floats(table.quads).x, sqrt(square(local.x) + square(local.z)))};
}

}  // namespace tondo
