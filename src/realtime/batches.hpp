#pragma once

// Packs a tile's fragments into full vectors, draw by draw, so that a kernel's branches are the same in every lane.

#include <functional>

#include "realtime/layers.hpp"
#include "shading/material.hpp"

namespace tondo {

/// Fragments of one draw. The last vector is filled up with copies of the last fragment.
struct Batch {
    /// Enough that each stage of shading has independent work to overlap, and few enough for the first-level cache.
    static constexpr int max_vectors = max_material_vectors;
    static constexpr int capacity = max_vectors * twin_lane_count;
    /// With room for a vector to run over.
    template <class T>
    using Field = std::array<T, capacity + twin_lane_count>;

    /// Lanes of one layer, which stand in the batch from `first` on.
    struct Run {
        int layer;
        LaneBits lanes;
        int first;
    };

    alignas(Floats) Field<std::int32_t> element;
    alignas(Floats) Field<float> x, y;  ///< The centroid of the covered samples, counted from the centre pixel.
    Field<Run> runs;
    int count = 0;
    int run_count = 0;

    int vectors() const { return (count + twin_lane_count - 1) / twin_lane_count; }
    TwinInts elements_at(int vector) const { return load_twin(&element[std::size_t{twin_lane_count} * vector]); }
    Vec2<TwinFloats> pixels_at(int vector) const {
        return {load_twin(&x[std::size_t{twin_lane_count} * vector]),
                load_twin(&y[std::size_t{twin_lane_count} * vector])};
    }
};

class Batcher {
public:
    using Consumer = std::function<void(const DrawView&, const Batch&)>;

    void for_each_batch(const SceneView& seen, const Tile& tile, const Layers& layers, const Consumer& consume);

private:
    struct Link {
        int layer;
        LaneBits lanes;
        int next;
    };

    void sort_by_draw(const SceneView& seen, const Layers& layers);
    void append(const Link& link, const Layer& layer, const Vec2<Floats>& pixel);
    void flush(const DrawView& draw, const Consumer& consume);

    std::vector<int> first_link_;  ///< By draw; `none` between tiles.
    std::vector<int> draws_;       ///< Those that the tile shows.
    std::vector<Link> links_;
    Batch batch_;
};

}  // namespace tondo
