#pragma once

// The still meshes that stand too often to be copied: a tree of their boxes, above one `LaneTree` of each mesh.

#include "trace/lane_search.hpp"

namespace tondo {

class InstanceTree {
public:
    /// Chooses its parts.
    explicit InstanceTree(std::span<const Part> parts);

    bool holds(std::size_t part) const { return is_held_[part]; }

    /// Replaces the hits where there is a nearer one. The tree of `search` is not used.
    void find_nearer(const Search& search, Hit<TwinFloats>& hits) const;
    LaneBits stopped_lanes(const Search& search) const;

private:
    template <class Float>
    struct Instance {
        std::array<Vec3<Float>, 3> mesh_from_offset;  ///< Columns.
        Vec3<Float> origin;
        Float root, part;  ///< The bits of each.
        Vec2<Float> padding;
    };

    template <bool FindsNearest>
    void search_instances(const Search& search, Hit<TwinFloats>& hits) const;
    Hit<TwinFloats> enter(const Search& search, const TwinInts& instances, LaneBits lanes, const TwinFloats& far,
                          bool finds_nearest) const;

    std::vector<bool> is_held_;
    LaneTree meshes_;
    Buffer<LaneTree::Node> nodes_;  ///< Their leaves are instances.
    int most_waiting_ = 0;
    std::vector<Instance<float>> instances_;
};

}  // namespace tondo
