#pragma once

// One thread's paths. A wave of them is traced, sorted by what they hit, and shaded in full vectors, until none is
// left.

#include "math/columns.hpp"
#include "trace/film.hpp"
#include "trace/lens.hpp"
#include "trace/rays.hpp"
#include "trace/vertex.hpp"

namespace tondo {

/// What all the waves of one picture share.
struct Exposure {
    TraceData scene;
    const Rays& rays;
    LensData lens;
    Vec2<int> center_pixel;
    std::int32_t seed;
    Film& film;
};

class Wavefront {
public:
    /// Enough to fill vectors after several bounces, and few enough to leave the cache to the hierarchy.
    static constexpr int capacity = 4096;

    /// `exposure` must outlive it.
    Wavefront(const Exposure& exposure, const TracedScene& scene);

    /// Adds `samples` more to each pixel of `blocks`. Together they are at most `capacity`.
    void add_samples(std::span<const int> blocks, int samples);

    std::uint64_t ray_count() const { return ray_count_; }

    // What `Bounce` sends here.
    using Lanes = TwinMask;
    using Rgb = Vec3<TwinFloats>;
    void add(const Path<TwinFloats>& path, const Rgb& radiance, const Lanes& lanes);
    void connect(const Path<TwinFloats>& path, const Connection<TwinFloats>& connection, int use, const Lanes& lanes);
    void guide(const Path<TwinFloats>& path, const Rgb& albedo, const Rgb& normal, const Lanes& lanes);
    void extend(const Path<TwinFloats>& path, const Lanes& lanes);
    void dive(const Path<TwinFloats>& path, const Rgb& color, const Hit<TwinFloats>& hit, const Lanes& lanes);

private:
    template <Lane Float>
    struct Arrival {
        Hit<Float> hit;
        Path<Float> path;
    };
    template <Lane Float>
    struct Start {
        Vec2<Float> pixel;
        IntOf<Float> seed, index;
        Float brightness;
    };
    struct Sample {
        Vec3f radiance;
        bool is_hit;
    };
    /// Arrivals on one part within one segment of time.
    struct Run {
        int key, count;
    };
    static constexpr int batch_size = max_material_vectors * twin_lane_count;

    void launch(std::span<const int> blocks, int samples);
    void launch_vector(int first, int end);
    void sort_by_part();
    void shade_wave();
    void find_vertices(const Part& part, int segment, std::span<const int> arrivals);
    void bounce_batch(const MaterialData& material);
    void add_to_passes(int slot, int state, const Vec3f& radiance);
    void deliver(int samples);

    const Exposure& exposure_;
    const TraceData& scene_;
    int segments_;
    int step_ = 0;
    int samples_ = 0;
    std::uint64_t ray_count_ = 0;

    std::vector<std::size_t> pixels_;  ///< Slot i is a sample of the pixel at i / `samples_`.
    std::vector<Sample> slots_;
    Columns<Start> starts_;
    Columns<Arrival> wave_, next_wave_, batch_;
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

}  // namespace tondo
