#pragma once

// Ray queries. They pass through what alpha leaves out; `use` keeps those choices apart from a sample's others.

#include "trace/hierarchy.hpp"
#include "trace/traced_scene.hpp"

namespace tondo {

class Rays {
public:
    /// `scene` must outlive it.
    explicit Rays(const TracedScene& scene);

    /// If so, a ray stops at a blended surface and a shadow ray is dimmed by it, instead of leaving it to chance.
    bool blends_exactly = false;

    /// Points and lines are sized for one view.
    void place_strokes(const StrokeSizes& sizes) { strokes_ = builder_.build_strokes(sizes); }

    /// The camera's rays lie close together. They pass through lamps, and through the backs of single-sided triangles.
    Hit<TwinFloats> first_hits(const Ray<TwinFloats>& rays, LaneBits lanes) const;
    /// Only the lanes of `sharp_lanes` see points and lines.
    Hit<TwinFloats> hits(const Ray<TwinFloats>& rays, LaneBits lanes, LaneBits sharp_lanes, int use) const;
    /// The nearest hit on one object.
    Hit<float> hit_on(std::uint32_t object, const Ray<float>& ray) const;

    struct Passage {
        LaneBits clear;
        std::array<Vec3f, twin_lane_count> tints;  ///< Of the thin glass on the way.
    };
    Passage passage(const Ray<TwinFloats>& rays, LaneBits lanes, int use) const {
        return passage(rays, lanes, use, false);
    }
    /// For rays that start at the camera, and are stopped by what it sees.
    Passage view_passage(const Ray<TwinFloats>& rays, LaneBits lanes, int use) const {
        return passage(rays, lanes, use, true);
    }

    std::span<const Part> parts() const { return builder_.parts(); }

private:
    Passage passage(const Ray<TwinFloats>& rays, LaneBits lanes, int use, bool is_from_camera) const;

    const Embree& embree_ = Embree::shared();
    const TraceData& scene_;
    HierarchyBuilder builder_;
    EmbreeOwner<RTCScene> triangles_;
    EmbreeOwner<RTCScene> strokes_;
    bool hides_from_camera_;
};

}  // namespace tondo
