#pragma once

// One thread's paths from the lights.

#include "trace/bidirectional/exchange.hpp"
#include "trace/bidirectional/splats.hpp"

namespace tondo {

/// A vertex of such a path, kept for paths from the eye to join.
template <Lane Float>
struct LightVertex {
    Vec3<Float> to_light;
    Vec3<Float> power;
    Rivalry<Float> rivalry;
    IntOf<Float> depth, flags, history;
    Junction<Float> junction;
};

/// The vertices of one job's paths, in lists of those that can share a vector (Davidovic et al. 2014).
class LightVertices {
public:
    void clear();
    void push(const MaterialData& material, const LightVertex<TwinFloats>& vertices, LaneBits lanes);
    void finish(int path_count);

    /// How many there are for each path.
    float per_path() const { return per_path_; }
    /// Gives each lane any of them with the same chance, and returns their material. There must be some.
    const MaterialData& draw(float u, LightVertex<TwinFloats>& vertices) const;

private:
    struct List {
        const MaterialData* material;
        Columns<LightVertex> vertices;
        int count = 0;  ///< After these, the list starts again, to fill a vector.
    };
    std::vector<List> lists_;
    int count_ = 0;
    float per_path_ = 0;
};

class LightTracer {
public:
    /// `round` must outlive it.
    explicit LightTracer(const Round& round)
        : round_(round), scene_(round.exposure.scene), wave_(scene_, round.exposure.rays, true) {}

    /// Each follows `count` paths, which take their numbers from `first` on in one sequence.
    void send_photons(std::uint64_t first, int count, std::vector<Photon<float>>& photons);
    void send_paths(std::uint64_t first, int count, LightVertices& vertices, Splats& splats);

    std::uint64_t ray_count() const { return wave_.ray_count; }

private:
    using Visit = std::function<void(const Site<TwinFloats>&, const LightVertex<TwinFloats>&, const TwinMask&)>;

    /// Calls `visit` with each vertex that has a rough lobe.
    void send(std::uint64_t first, int count, const Visit& visit);
    LightVertex<TwinFloats> arrive(Site<TwinFloats>& site, const TwinMask& lanes) const;
    void go_on(Site<TwinFloats>& site, const LightVertex<TwinFloats>& here, const TwinMask& active);
    void show(const Site<TwinFloats>& site, const LightVertex<TwinFloats>& here, const TwinMask& active,
              Splats& splats);

    const Round& round_;
    const TraceData& scene_;
    Wave wave_;
};

}  // namespace tondo
