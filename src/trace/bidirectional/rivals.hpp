#pragma once

// The eye's side of the modes that also trace from the lights. `Bounce` asks here what share of each light is its own,
// and has its vertices joined to those from the lights (Veach 1997) or lit by the photons around them (Jensen 1996).

#include "trace/bidirectional/light_tracer.hpp"

namespace tondo {

class Rivals {
public:
    /// `round` must outlive it.
    explicit Rivals(const Round& round) : round_(round), scene_(round.exposure.scene) {}

    /// For the paths of the next job to join.
    LightVertices light_vertices;
    RandomStream<float> choices{0};

    // Sums of the squared ratios of the strategies that start at a light, for a path that has met that light.
    TwinFloats at_sky(const Path<TwinFloats>& path, const TwinFloats& table_density) const;
    TwinFloats at_sun(const Path<TwinFloats>& path, const LightData& sun) const;
    TwinFloats at_emitter(const Site<TwinFloats>& site) const;

    /// Comes before the site's lobes are found; the rest, after.
    void arrive(const Site<TwinFloats>& site, const TwinMask& is_surfacing);
    void look(const Site<TwinFloats>& site);
    /// Takes the rivals' share out of what is `scattered` of a light's sample. `sun` is null for other lights.
    void share_light(const Site<TwinFloats>& site, const LightSample<TwinFloats>& light, Use use, const LightData* sun,
                     const TwinMask& highlights, Scattering<TwinFloats>& scattered) const;
    void meet_light_paths(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink);
    void leave(Site<TwinFloats>& site, const ScatteringSample<TwinFloats>& sample) const;

private:
    /// The density with which a path that came from `to_light` would go on to the eye, in `lanes`; else 0.
    TwinFloats reverse_density(const Site<TwinFloats>& site, const Vec3<TwinFloats>& to_light,
                               const TwinMask& lanes) const;
    /// The lanes where such a path goes on through a lobe that the eye finds with `density`.
    TwinMask passes_light(const TwinFloats& density) const;
    void join(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink);
    void merge(const Site<TwinFloats>& site, const TwinMask& active, Wavefront& sink);

    const Round& round_;
    const TraceData& scene_;
    Rivalry<TwinFloats> here_;
    TwinMask is_reachable_;  ///< A path from a light can hit it.
    Junction<TwinFloats> junction_;
    std::vector<std::int32_t> found_;
};

}  // namespace tondo
