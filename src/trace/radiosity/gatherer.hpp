#pragma once

// Finds, by rays, the light that reaches the nodes of a patch mesh. Light is kept as the radiance of a white, matte
// surface. Side 2n is the front of node n, and side 2n + 1 its back.

#include "trace/radiosity/patch_mesh.hpp"
#include "trace/wave.hpp"

namespace tondo {

/// One ray's share of a row of form factors: the side that it saw, and the albedo there in ten bits a colour.
struct FormFactor {
    int side;
    std::uint32_t albedo;

    static FormFactor of(int side, const Vec3f& albedo) {
        const Vec3<std::int32_t> levels =
            each(albedo, [](float value) { return round_to_int(saturate(value) * 1023); });
        return {side, as_unsigned(levels.x | levels.y << 10 | levels.z << 20)};
    }
    Vec3f color() const {
        return convert<float>(Vec3<std::uint32_t>{albedo & 1023, albedo >> 10 & 1023, albedo >> 20}) / 1023.F;
    }
};

/// A mean of samples.
struct Estimate {
    Vec3f light{};
    float variance = 0;  ///< Of its brightness.
};

struct Gathered {
    Estimate direct, indirect;
    bool is_buried = false;  ///< Much of what it sees is the backs of triangles.
};

/// One thread's.
class Gatherer {
public:
    /// All three must outlive it.
    Gatherer(const TraceData& scene, const Rays& rays, const PatchMesh& mesh)
        : scene_(scene), mesh_(mesh), wave_(scene, rays, false) {}

    struct Job {
        std::span<const int> sides;
        int samples;  ///< For each. Together they are at most `Wave::capacity`.
        std::int32_t seed;
        std::span<const Hit<float>> anchors;  ///< By node: where its rays start.
        std::span<const Vec3f> light;         ///< By side: what is known so far, which may be nothing.
    };
    /// Writes the job's sides of `gathered`.
    void gather(const Job& job, std::span<Gathered> gathered);
    /// Those of the last job's side at `index`. They count once for each sample.
    void append_form_factors(int index, std::vector<FormFactor>& row) const;
    std::uint64_t ray_count() const { return wave_.ray_count; }

    // What `escape` sends here.
    void add(const Path<TwinFloats>& path, const Vec3<TwinFloats>& radiance, const TwinMask& lanes);
    void guide(const Path<TwinFloats>& /*path*/, const Vec3<TwinFloats>& /*albedo*/, const Vec3<TwinFloats>& /*normal*/,
               const TwinMask& /*lanes*/) {}

private:
    template <Lane Float>
    struct Start {
        Vec3<Float> origin, normal;
        Float margin;
        Float brightness;  ///< As far as it is known.
        IntOf<Float> seed, index;
    };
    struct Sample {
        Vec3f direct{}, indirect{};
        FormFactor seen{none};
    };

    void launch(const Job& job);
    void launch_vector(int first);
    void extend(const Path<TwinFloats>& path, const TwinMask& lanes);
    void land(Site<TwinFloats>& site, const TwinMask& lanes, std::span<const Vec3f> light);

    const TraceData& scene_;
    const PatchMesh& mesh_;
    Wave wave_;
    Columns<Start> starts_{Wave::capacity};
    int samples_ = 0;
    std::vector<Sample> slots_;
};

}  // namespace tondo
