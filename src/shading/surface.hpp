#pragma once

// From a place on a triangle to the attributes there.

#include <array>

#include "shading/texture.hpp"

namespace tondo {

inline constexpr int max_uv_sets = 8;

/// Where a vertex keeps each attribute, in rows of four floats. Row 0 is the position and the first set's u; row 1, if
/// there are normals or UVs, is the normal and that set's v.
struct VertexLayout {
    int rows = 1;
    bool has_normals = false;
    int uv_sets = 0;
    int second_uv_row = none;  ///< Each further set takes the next row.
    int tangent_row = none;
    int color_row = none;
};

struct MeshData {
    const Vec4<std::int32_t>* elements = nullptr;  ///< The offset in floats of each corner's vertex.
    const Vec4f* vertices = nullptr;
    VertexLayout layout;
};

/// The weights of a triangle's second and third corners, and how they change from one pixel to the next.
template <Lane Float>
struct Barycentrics {
    Vec2<Float> at, per_x, per_y;
};

/// One attribute of a triangle, as its value at the first corner and its change along the two edges from there.
template <class T>
struct Varying {
    T first, to_second, to_third;

    template <Lane Float>
    TONDO_KERNEL T change(const Vec2<Float>& step) const {
        return to_second * step.x + to_third * step.y;
    }
    template <Lane Float>
    TONDO_KERNEL T at(const Vec2<Float>& weights) const {
        return first + to_second * weights.x + to_third * weights.y;
    }
    /// The same for a part of the attribute.
    template <class Part>
    TONDO_KERNEL auto part(const Part& take) const -> Varying<decltype(take(first))> {
        return {take(first), take(to_second), take(to_third)};
    }
};

/// The vertices of one triangle a lane. A line repeats its second end, and a point is all three corners.
template <Lane Float>
class Triangle {
public:
    TONDO_KERNEL Triangle(const MeshData& mesh, IntOf<Float> element)
        : Triangle(mesh.vertices, Corner(element << 2).ints(mesh.elements)) {}

    TONDO_KERNEL Varying<Vec4<Float>> row(int index) const {
        const Vec4<Float> first = corners_[0].floats(vertices_ + index);
        return {first, corners_[1].floats(vertices_ + index) - first, corners_[2].floats(vertices_ + index) - first};
    }

private:
    using Int = IntOf<Float>;
    using Corner = Gather<Int, Lanes::often_together>;

    TONDO_KERNEL Triangle(const Vec4f* vertices, const Vec4<Int>& offsets)
        : vertices_(vertices), corners_{Corner(offsets.x), Corner(offsets.y), Corner(offsets.z)} {}

    const Vec4f* vertices_;
    std::array<Corner, 3> corners_;
};

template <Lane Float>
TONDO_KERNEL Varying<Vec3<Float>> xyz_of(const Varying<Vec4<Float>>& row) {
    return row.part([](const Vec4<Float>& value) { return value.xyz(); });
}

/// What a material needs of a place on a surface. Directions have the world's orientation.
template <Lane Float>
struct SurfacePoint {
    Vec3<Float> position;
    Vec3<Float> normal;   ///< Of unit length, on the side that is seen.
    Vec3<Float> tangent;  ///< Along u, of any length; its sign follows the normal's.
    Float bitangent_sign;
    Float side;  ///< 1 if the normal is as modelled, and -1 if it is turned over.
    const Affine* normal_from_mesh;
    Barycentrics<Float> weights;
    Vec4<Float> color;
    std::array<Footprint<Float>, max_uv_sets> uv_sets;
};

/// Which attributes to find.
struct SurfaceNeeds {
    bool frame = true;  ///< Position and normal.
    bool tangent = false;
    bool weights = false;
    unsigned uv_sets = 0;  ///< A bit for each.
};

/// A mesh's place in the space that is shaded in.
struct Placement {
    Affine from_mesh;
    Affine normal_from_mesh;
    float handedness = 1;  ///< -1 if it is mirrored.

    static Placement of(const Transform& from_mesh, bool is_mirrored) {
        // Scaled so that unit normals stay near unit length.
        const auto normalized = [](const Transform& map) {
            const double longest = std::max({length(map.x), length(map.y), length(map.z)});
            return longest > 0 ? Transform::scaling(1 / longest) * map : map;
        };
        return {Affine(from_mesh), Affine(normalized(normalized(from_mesh).for_normals())), is_mirrored ? -1.F : 1.F};
    }
};

namespace detail {

template <Lane Float>
TONDO_KERNEL Varying<Vec2<Float>> zip(const Varying<Vec4<Float>>& u_in_w, const Varying<Vec4<Float>>& v_in_w) {
    return {{u_in_w.first.w, v_in_w.first.w},
            {u_in_w.to_second.w, v_in_w.to_second.w},
            {u_in_w.to_third.w, v_in_w.to_third.w}};
}

template <Lane Float>
TONDO_KERNEL Footprint<Float> footprint_of(const Varying<Vec2<Float>>& uv, const Barycentrics<Float>& weights) {
    return {uv.at(weights.at), uv.change(weights.per_x), uv.change(weights.per_y)};
}

}  // namespace detail

/// `positions` is the triangle's row 0, and `side` is 1 where its front is seen and -1 where its back is.
template <Lane Float>
TONDO_KERNEL void interpolate_surface(const VertexLayout& layout, const Placement& placement, const SurfaceNeeds& needs,
                                      const Triangle<Float>& triangle, const Varying<Vec4<Float>>& positions,
                                      const Barycentrics<Float>& weights, Float side, SurfacePoint<Float>& point) {
    Vec3<Float> normal{0, 0, 0};
    if (layout.has_normals || layout.uv_sets > 0) {
        const Varying<Vec4<Float>> normals = triangle.row(1);
        normal = xyz_of(normals).at(weights.at);
        if ((needs.uv_sets & 1) != 0) point.uv_sets[0] = detail::footprint_of(detail::zip(positions, normals), weights);
    }
    for_each_lane(needs.uv_sets, [&](int set) {
        if (set >= layout.uv_sets) {
            point.uv_sets[set] = {{0, 0}, {0, 0}, {0, 0}};
        } else if (set > 0) {
            const auto xy = [](const Vec4<Float>& value) { return Vec2<Float>{value.x, value.y}; };
            point.uv_sets[set] = detail::footprint_of(triangle.row(layout.second_uv_row + set - 1).part(xy), weights);
        }
    });
    point.color = layout.color_row == none ? Vec4<Float>{1, 1, 1, 1} : triangle.row(layout.color_row).at(weights.at);
    if (!needs.frame) return;

    point.side = side;
    point.normal_from_mesh = &placement.normal_from_mesh;
    if (needs.weights) point.weights = weights;
    point.position = placement.from_mesh.point(xyz_of(positions).at(weights.at));
    const auto has_normal = dot(normal, normal) > 1e-12F;
    if (!all(has_normal))
        normal = select(has_normal, normal, cross(positions.to_second.xyz(), positions.to_third.xyz()));
    point.normal = unit(placement.normal_from_mesh.vector(normal)) * side;
    if (needs.tangent) {
        const Vec4<Float> tangent = triangle.row(layout.tangent_row).at(weights.at);
        point.tangent = placement.from_mesh.vector(tangent.xyz()) * side;
        point.bitangent_sign = copysign(Float(1), tangent.w * side * placement.handedness);
    }
}

}  // namespace tondo
