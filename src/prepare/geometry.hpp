#pragma once

// A primitive laid out for rendering: its elements in space-filling order, cut into clusters.

#include <span>

#include "shading/surface.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The positions of a run of neighbouring elements, with no indices to follow. The last cluster of a geometry is filled
/// up with copies of its last element.
struct Cluster {
    static constexpr int size = 64;
    static constexpr int vectors = size / lane_count;
    using Corners = std::array<Vec3<Floats>, 3>;

    std::array<Corners, vectors> corners;

    /// The largest `dot(direction, position)`.
    float reach(const Vec3f& direction) const;
};

/// The bounds of a group of clusters, one a lane.
struct ClusterBoxes {
    Vec3<Floats> center;
    Vec3<Floats> half_size;
    LaneBits lanes;  ///< Those that are in use.

    /// The largest `dot(direction, point)` in each box.
    TONDO_KERNEL Floats reach(const Vec3f& direction) const {
        return dot(center, spread<Floats>(direction)) + dot(half_size, spread<Floats>(each(direction, fabsf)));
    }
};

/// Takes a mesh's positions, without rounding them, to about the unit cube, where `float` has range to spare. The
/// primitives of a mesh share one, so that their common vertices stay equal.
struct MeshFrame {
    Vec3f center{};
    double scale = 1;

    static MeshFrame around(std::span<const Primitive> primitives);
    Vec3f apply(const Vec3f& position) const { return convert<float>(convert<double>(position - center) * scale); }
    Transform inverse() const {
        return Transform::translation(convert<double>(center)) * Transform::scaling(1 / scale);
    }
};

class Geometry {
public:
    /// Keeps the elements of `order`, in that order. If `tangent_uv_set` is not `none`, missing tangents are made for
    /// it.
    Geometry(const Primitive& primitive, std::span<const std::uint32_t> order, const MeshFrame& frame,
             int tangent_uv_set);

    Topology topology() const { return topology_; }
    int element_count() const { return static_cast<int>(elements_.size()); }
    bool has_vertex_alpha() const { return has_vertex_alpha_; }
    MeshData mesh() const { return {elements_.data(), vertices_.data(), layout_}; }
    /// What its triangles stand for, in the mesh's own coordinates, and the map from those to its positions.
    const decltype(Primitive::exact)& exact() const { return exact_; }
    const MeshFrame& frame() const { return frame_; }

    std::span<const Cluster> clusters() const { return clusters_; }
    std::span<const ClusterBoxes> groups() const { return groups_; }

    /// The largest `dot(direction, position)`, or `floor` if that is larger.
    float reach(const Vec3f& direction, float floor) const;

private:
    /// Numbers the vertices in the order of their first use, and returns each one's index in the primitive.
    std::vector<std::uint32_t> store_elements(const Primitive& primitive, std::span<const std::uint32_t> order);
    void store_vertices(const Primitive& primitive, const MeshFrame& frame, std::span<const std::uint32_t> sources);
    void make_clusters();
    const Cluster& fill_cluster(int index);

    Topology topology_;
    decltype(Primitive::exact) exact_;
    MeshFrame frame_;
    VertexLayout layout_;
    bool has_vertex_alpha_ = false;
    Buffer<Vec4<std::int32_t>> elements_;
    Buffer<Vec4f> vertices_;
    Buffer<Cluster> clusters_;
    std::vector<ClusterBoxes> groups_;
};

}  // namespace tondo
