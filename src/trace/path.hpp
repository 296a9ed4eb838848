#pragma once

// What a path carries from one bounce to the next.

#include "trace/media.hpp"

namespace tondo {

/// What each pair of a sample's numbers is for. Those from `direction` on are drawn anew at each step of its path.
enum class Use : std::uint8_t {
    pixel,
    lens,
    time_and_band,
    direction,
    roulette,
    sun,
    sky,
    emitter,
    emitter_point,
    event,
    walk,
    count
};

constexpr int use_at(Use use, int step = 0) { return step * static_cast<int>(Use::count) + static_cast<int>(use); }

/// A bounce connects to each sun, then to the sky, and then to the light tree. Any further lights are a mode's own.
constexpr Use use_of_light(const TraceData& scene, int light) {
    const int after_suns = light - static_cast<int>(scene.suns.size());
    return after_suns < 0 ? Use::sun : after_suns == 0 ? Use::sky : after_suns == 1 ? Use::emitter : Use::walk;
}

/// Passing through thin glass and diving are not bounces, so a path needs a limit of its own.
inline constexpr int most_extra_steps = 256;

/// What a path knows of the other ways to make it, in the modes that also trace from the lights. Each is a sum of
/// squared ratios of their densities to its own, less the factors that are not known yet (Georgiev 2012).
template <Lane Float>
struct Rivalry {
    Float last_edge = 0;   ///< Of joining two paths by its last edge,
    Float earlier = 0;     ///< of all that meet before that,
    Float last_merge = 0;  ///< and of a photon gathered where the last edge starts.
};

template <Lane Float>
struct Path {
    using Int = IntOf<Float>;
    // The bits of `flags`.
    static constexpr int is_sharp = 1;      ///< Every bounce so far was smooth.
    static constexpr int wants_guides = 2;  ///< It has not yet told the denoiser what it sees.
    static constexpr int has_band = 4;      ///< It has been given one wavelength.
    static constexpr int is_surfacing = 8;  ///< Its hit is where it comes out from below a surface.

    Ray<Float> ray;
    Vec3<Float> throughput;
    Float density;         ///< Of the ray's direction; 0 if no light's sample could have found it.
    Float brightness;      ///< A guess at its pixel's, or 0.
    Float first_strength;  ///< The throughput after its first rough bounce.
    Int slot;              ///< The sample that it adds to.
    Int depth;             ///< How often it has scattered.
    Int flags;
    Int state;                ///< Of the light-path automaton.
    Vec3<Float> last_normal;  ///< What the light tree was given where the ray started.
    MediumStack<Float> media;
    Rivalry<Float> rivalry;

    /// The path of a camera's ray.
    TONDO_KERNEL static Path start(const Ray<Float>& first, const Float& pixel_brightness, const Int& sample,
                                   bool has_guides) {
        return {first, {1, 1, 1}, 0, pixel_brightness, 1, sample, 0, is_sharp | (has_guides ? wants_guides : 0),
                0,     {0, 0, 0}};
    }

    /// Traversal takes rays on trust.
    TONDO_KERNEL MaskOf<Float> is_sound() const {
        return abs(dot(ray.direction, ray.direction) - 1) < 0.5F && dot(ray.origin, ray.origin) < 1e30F;
    }

    TONDO_KERNEL MaskOf<Float> has(int flag) const { return as_mask((flags & flag) != 0); }
    /// What glass and mirrors do to the colours that the denoiser is told of.
    TONDO_KERNEL Vec3<Float> tint() const { return select(has(has_band), splat(Float(1)), throughput); }
    TONDO_KERNEL void clear(int flag, MaskOf<Float> lanes) { flags = select(lanes, flags & ~flag, flags); }
};

/// A ray towards a light, and what it brings if nothing is in the way.
template <Lane Float>
struct Connection {
    Ray<Float> ray;
    Vec3<Float> diffuse, specular;
    /// Where it ends on an emitter whose radiance varies; its part is `none` otherwise. What it brings is then still to
    /// be multiplied by the radiance there.
    Hit<Float> end;
};

template <Lane Float>
struct Arrival {
    Hit<Float> hit;
    Path<Float> path;
};

/// What the power heuristic makes of a ratio of densities. It stays small enough to be summed, and is 0 for no number.
template <Lane Float>
TONDO_KERNEL Float heuristic(Float ratio) {
    return square(clamp(ratio, 0, 1e15F));
}

/// The share of a path's light that the power heuristic gives to the strategy of density `own` (Veach 1997). A density
/// of 0 stands for an endless one. `rest` is the sum of the squared ratios of any further strategies.
template <Lane Float>
TONDO_KERNEL Float share_of(Float own, Float other, Like<Float> rest = 0) {
    return 1 / (1 + select(own > 0, heuristic(other / own), Float(0)) + rest);
}

}  // namespace tondo
