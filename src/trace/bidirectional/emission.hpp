#pragma once

// Where paths from the lights start. Most of a light's rays would miss what matters, so they are aimed at a few
// spheres.

#include "trace/path.hpp"
#include "trace/traced_scene.hpp"

namespace tondo {

struct Target {
    Vec3f center;
    float radius;
    float weight;

    static Target around(const Bounds& bounds, float weight) {
        return {convert<float>(bounds.center()), static_cast<float>(length(bounds.size()) / 2) + 1e-9F, weight};
    }
};

/// Spheres around the parts that may focus light, whose weights sum to 1; none if there are no such parts.
std::vector<Target> find_lenses(const TracedScene& scene);

/// Its densities are for each unit of solid angle and of area across the ray, and hold the chance of the light.
class Emission {
public:
    /// `scene` must outlive it.
    Emission(const TracedScene& scene, std::vector<Target> targets);

    bool is_dark() const { return ends_.empty(); }

    /// A path's slot is its emitter, or `none` for a distant light. Lanes that carry no light have no throughput.
    Path<TwinFloats> start(const Sequence<TwinFloats>& sequence, float time) const;

    /// Of a ray that leaves the emitter at `origin`,
    TwinFloats from_emitter(const TwinInts& index, const Vec3<TwinFloats>& origin,
                            const Vec3<TwinFloats>& direction) const;
    /// and of one from afar that passes through `point`. `table_density` is that of `sample_sky`.
    TwinFloats from_sky(const Vec3<TwinFloats>& point, const Vec3<TwinFloats>& direction,
                        const TwinFloats& table_density) const;
    TwinFloats from_sun(const LightData& sun, const Vec3<TwinFloats>& point, const Vec3<TwinFloats>& direction) const;

private:
    /// A ray, its light and its density, and the density of a light's sample.
    struct Start {
        Vec3<TwinFloats> origin, direction, radiance;
        TwinFloats density, sample_density;
        TwinMask can_be_hit;
    };
    struct Aim {
        Vec3<TwinFloats> center;
        TwinFloats radius;
    };

    Aim choose_target(TwinFloats u) const;
    Start start_at_emitter(const TwinInts& index, const Aim& aim, const Ray<TwinFloats>& ray,
                           const TwinMask& lanes) const;
    Start start_in_sky(const Aim& aim, const Sequence<TwinFloats>& sequence) const;
    Start start_at_sun(const LightData& sun, const Aim& aim, const Sequence<TwinFloats>& sequence) const;
    Vec3<TwinFloats> origin_afar(const Aim& aim, const Vec3<TwinFloats>& direction,
                                 const Sequence<TwinFloats>& sequence) const;
    TwinFloats density_across(const Vec3<TwinFloats>& point, const Vec3<TwinFloats>& direction) const;
    float power_of(const Emitter<float>& emitter) const;

    const TraceData& scene_;
    std::vector<Target> targets_;
    int emitter_count_;
    Target everything_;
    /// Of the emitters, then the suns, then the sky, and three spare; and their running sums.
    std::vector<float> chances_;
    std::vector<double> ends_;
};

}  // namespace tondo
