#pragma once

#include <deque>

#include "prepare/light_tree.hpp"
#include "prepare/prepared_scene.hpp"
#include "trace/exact_shape.hpp"
#include "trace/trace_data.hpp"

namespace tondo {

/// Whether rays meet spheres and implicit surfaces themselves, or their triangles.
enum class Shapes : std::uint8_t { exact, meshed };

/// What rays need of a prepared scene, in a space that serves every view.
class TracedScene {
public:
    /// `scene` must outlive it.
    explicit TracedScene(const PreparedScene& scene, Shapes shapes = Shapes::exact);
    TracedScene(const TracedScene&) = delete;
    TracedScene& operator=(const TracedScene&) = delete;

    const TraceData& data() const { return data_; }
    /// Those with the same features stand together.
    std::span<const Part> parts() const { return parts_; }
    const ShadingSpace& space() const { return space_; }
    /// In that space, of everything at every moment.
    const Bounds& bounds() const { return bounds_; }
    /// Exact, in the middle of the exposure.
    Bounds bounds_of(const Part& part) const;
    const Draw& draw_of(const Part& part) const { return *draws_[&part - parts_.data()]; }
    std::span<const Emitter<float>> emitters() const { return {data_.tree.emitters, tree_.leaves().size()}; }
    std::size_t medium_count() const { return media_.size(); }
    Features features() const { return features_; }

    bool has_motion() const { return has_motion_; }

private:
    void add_part(const Draw& draw, bool is_lamp);
    void make_exact(const Draw& draw, Part& part);
    void add_lights(const PreparedScene& scene);

    Shapes shapes_;
    std::deque<ExactShape> exact_shapes_;
    ShadingSpace space_;
    Bounds bounds_;
    Features features_;
    bool has_motion_ = false;
    std::vector<Part> parts_;
    std::vector<const Draw*> draws_;  ///< By part.
    std::vector<PartKey> keys_;
    std::vector<Medium<float>> media_{{{0, 0, 0}, 1}};
    std::vector<LightData> suns_;
    LightTree tree_;
    std::vector<std::int32_t> leaves_;
    TraceData data_;
};

}  // namespace tondo
