#pragma once

// Ray queries. They pass through what alpha leaves out; `use` keeps those choices apart from a sample's others.

#include "trace/hierarchy.hpp"
#include "trace/instance_tree.hpp"
#include "trace/traced_scene.hpp"

namespace tondo {

class Rays {
public:
    /// `scene` must outlive it.
    explicit Rays(const TracedScene& scene);

    /// If so, a ray stops at a blended surface and a shadow ray is dimmed by it, instead of leaving it to chance.
    bool blends_exactly = false;

    /// Points and lines are sized for one view.
    void place_strokes(const StrokeSizes& sizes) {
        if (builder_) strokes_ = builder_->build_strokes(sizes);
    }

    /// The camera's rays lie close together. They pass through lamps, and through the backs of single-sided triangles.
    Hit<TwinFloats> first_hits(const Ray<TwinFloats>& rays, LaneBits lanes) const;
    /// Only the lanes of `sharp_lanes` see points and lines.
    Hit<TwinFloats> hits(const Ray<TwinFloats>& rays, LaneBits lanes, LaneBits sharp_lanes, int use) const;
    /// Each ray meets only its lane's entry of `objects`.
    Hit<TwinFloats> hits_on(const std::uint32_t* objects, const Ray<TwinFloats>& rays, LaneBits lanes) const;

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

    std::span<const Part> parts() const { return parts_; }

private:
    Passage passage(const Ray<TwinFloats>& rays, LaneBits lanes, int use, bool is_from_camera) const;
    Hit<TwinFloats> still_hits(const Search& search) const;

    const TraceData& scene_;
    std::span<const Part> parts_;
    InstanceTree instances_{parts_};
    LaneTree triangles_;
    std::optional<HierarchyBuilder> builder_;  ///< Without one, Embree is not loaded.
    EmbreeOwner<RTCScene> others_;
    EmbreeOwner<RTCScene> strokes_;
    bool hides_from_camera_;
};

}  // namespace tondo
