#pragma once

// What paths from the eye and paths from the lights must agree on.
//
// The material model is not reciprocal, so both evaluate it as the eye does, and both know the other's true densities.
// Each way to make a path then gives the path tracer's value, and their weights sum to 1.

#include "trace/bidirectional/emission.hpp"
#include "trace/bidirectional/photon_map.hpp"
#include "trace/wavefront.hpp"

namespace tondo {

/// How often each strategy is tried for one sample of one pixel. Those that a mode lacks have 0.
struct Strategies {
    float joins = 0;       ///< Connections between a given vertex from the eye and a given one from a light.
    float sightings = 0;   ///< Paths from the lights that are connected to the camera.
    float merge_area = 0;  ///< The photons sent, times the area over which they are gathered.

    /// In the photon mode, photons are sent on by lobes that are denser than this, and gathered by the others.
    static constexpr float focusing_density = 2;
};

/// What one round shares.
struct Round {
    const Exposure& exposure;
    const Emission& emission;
    Strategies strategies;
    const PhotonMap* photons = nullptr;
};

/// Holds products of ratios to a size that `float` can multiply once more.
TONDO_KERNEL TwinFloats times(const TwinFloats& a, const TwinFloats& b) { return clamp(a * b, 0, 1e30F); }

/// A vertex whose normals are not yet bent, which can be looked at from any side.
template <Lane Float>
struct Junction {
    Float eta;
    Vertex<Float> vertex;
};

/// What an eye along `to_eye` would find for `to_light`. Only the two of them may be on different sides of the surface.
Scattering<TwinFloats> scatter_at(const TraceData& scene, const MaterialData& material,
                                  const Junction<TwinFloats>& junction, const Vec3<TwinFloats>& to_eye,
                                  const Vec3<TwinFloats>& to_light);

/// The same for light that is carried as power: the intensity towards the eye for each unit that arrives.
Scattering<TwinFloats> send_from(const TraceData& scene, const MaterialData& material,
                                 const Junction<TwinFloats>& junction, const Vec3<TwinFloats>& to_eye,
                                 const Vec3<TwinFloats>& to_light);

/// The lanes that a connection or a photon can light.
TwinMask has_rough_lobe(const Site<TwinFloats>& site);

/// The rivalry after a ray has gone a `span`, which is its squared length, and met a surface at `cosine`.
Rivalry<TwinFloats> after_arriving(const Rivalry<TwinFloats>& rivalry, const TwinFloats& span,
                                   const TwinFloats& cosine);

/// The rivalry of the next ray, which leaves at `cosine`. `density` is 0 for a smooth lobe, and `reverse` is the
/// density with which the other kind of path would go back.
Rivalry<TwinFloats> after_leaving(const Rivalry<TwinFloats>& here, const Strategies& strategies,
                                  const TwinFloats& cosine, const TwinFloats& density, const TwinFloats& reverse);

/// The sum over the strategies in which the other kind of path makes this vertex, with `area_density`, and more.
TONDO_KERNEL TwinFloats rivals_beyond(const Rivalry<TwinFloats>& here, const TwinFloats& area_density,
                                      const TwinFloats& reverse) {
    return times(heuristic(area_density), here.last_edge + times(here.earlier + here.last_merge, heuristic(reverse)));
}

/// Adds one of the two kinds of event to the `history` of a path from a light, if there are light-path passes, and
/// gives its weight.
Vec3<TwinFloats> record_event(const TraceData& scene, const Scattering<TwinFloats>& both, const TwinFloats& u,
                              TwinInts& history);

/// The colour of the round's wavelength, in the lanes where only the path from the light has been given it.
Vec3<TwinFloats> band_tint(const TraceData& scene, const TwinInts& light_flags, const TwinInts& eye_flags);

}  // namespace tondo
