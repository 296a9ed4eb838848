#pragma once

// One thread's rays. A wave of them is traced, sorted by what they hit, and shaded in full vectors, until none is left.

#include <functional>

#include "math/columns.hpp"
#include "trace/rays.hpp"
#include "trace/site.hpp"

namespace tondo {

class Wave {
public:
    /// Enough paths to fill vectors after several bounces, and few enough to leave the cache to the hierarchy.
    static constexpr int capacity = 4096;
    /// It may push and extend paths, which join the next wave.
    using Shade = std::function<void(Site<TwinFloats>&, const TwinMask& lanes)>;

    /// Both must outlive it. Without `has_rivals`, paths do not keep their `rivalry`.
    Wave(const TraceData& scene, const Rays& rays, bool has_rivals);

    void push(const Arrival<TwinFloats>& arrival, LaneBits lanes) {
        next_.make_room(twin_lane_count);
        next_.push(arrival, lanes);
    }
    /// Traces the paths' rays, and pushes those that hit. Returns the lanes that leave the scene.
    TwinMask extend(const Path<TwinFloats>& path, const TwinMask& lanes);
    /// The same for rays that see as the camera does.
    TwinMask look(const Path<TwinFloats>& path, const TwinMask& lanes);
    /// Traces shadow rays. The tints hold the radiance of an emitter that one ends on.
    Rays::Passage passage(const Connection<TwinFloats>& connection, int use, const TwinMask& lanes);

    void run(const Shade& shade);

    /// Counts the rays that the paths now being shaded had before their last.
    int step() const { return step_; }
    std::uint64_t ray_count = 0;

private:
    /// Arrivals on one part within one segment of time.
    struct Run {
        int key, count;
    };
    static constexpr int batch_size = max_material_vectors * twin_lane_count;

    TwinMask take(const Hit<TwinFloats>& hit, const Path<TwinFloats>& path, const TwinMask& lanes);
    void sort_by_part();
    void shade_runs(const Shade& shade);
    void find_vertices(const Part& part, int segment, std::span<const int> arrivals);
    void shade_batch(const MaterialData& material, const Shade& shade);

    const TraceData& scene_;
    const Rays& rays_;
    int segments_;
    int step_ = 0;
    Columns<Arrival> current_, next_, batch_;
    Columns<Vertex> vertices_;
    std::vector<int> counts_;  ///< By key; 0 between waves.
    std::vector<Run> runs_;
    std::vector<int> keys_, order_;

    struct Scratch {
        std::array<Arrival<TwinFloats>, max_material_vectors> arrivals;
        std::array<SurfacePoint<TwinFloats>, max_material_vectors> surfaces;
        std::array<MaterialPoint<TwinFloats>, max_material_vectors> materials;
        std::array<Vertex<TwinFloats>, max_material_vectors> vertices;
    };
    std::unique_ptr<Scratch> scratch_ = std::make_unique<Scratch>();
};

constexpr int fields_in(std::size_t bytes) { return static_cast<int>(bytes / sizeof(float)); }

/// How many fields at the end of a `Vertex` a material does not use.
constexpr int unused_vertex_fields(Features features) { return features ? 0 : fields_in(sizeof(ExtraValues<float>)); }

/// Leaves those out.
TONDO_KERNEL void copy_vertex(Vertex<TwinFloats>& to, const Vertex<TwinFloats>& from, Features features) {
    std::memcpy(static_cast<void*>(&to), &from, sizeof to - unused_vertex_fields(features) * sizeof(TwinFloats));
}

}  // namespace tondo
