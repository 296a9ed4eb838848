#include "prepare/geometry.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "prepare/spatial_order.hpp"
#include "scene/normals.hpp"
#include "scene/tangents.hpp"

namespace tondo {
namespace {

VertexLayout layout_of(const Primitive& primitive, bool with_tangents) {
    VertexLayout layout{.has_normals = !primitive.normals.empty(),
                        .uv_sets = std::min(static_cast<int>(primitive.uv_sets.size()), max_uv_sets)};
    if (layout.has_normals || layout.uv_sets > 0) layout.rows = 2;
    if (with_tangents && !primitive.tangents.empty()) layout.tangent_row = layout.rows++;
    if (!primitive.colors.empty()) layout.color_row = layout.rows++;
    layout.second_uv_row = layout.rows;
    layout.rows += std::max(layout.uv_sets - 1, 0);
    return layout;
}

/// `value`, or zero if it is not finite.
float finite(float value) { return std::isfinite(value) ? value : 0; }

}  // namespace

MeshFrame MeshFrame::around(std::span<const Primitive> primitives) {
    Bounds bounds;
    for (const Primitive& primitive : primitives) bounds.add(finite_bounds(primitive.positions));
    if (bounds.empty()) return {};
    MeshFrame frame;
    double extent = 0;
    for (int axis = 0; axis < 3; ++axis) {
        // The difference of two floats within a factor of two is exact (Sterbenz).
        const double center = bounds.center()[axis];
        if (std::abs(center) > 2 * bounds.size()[axis]) frame.center[axis] = static_cast<float>(center);
        extent = std::max({extent, bounds.high[axis] - frame.center[axis], frame.center[axis] - bounds.low[axis]});
    }
    if (extent > 0) frame.scale = std::ldexp(1.0, -std::ilogb(extent) - 1);
    return frame;
}

Geometry::Geometry(const Primitive& primitive, std::span<const std::uint32_t> order, const MeshFrame& frame,
                   int tangent_uv_set)
    : topology_(primitive.topology), exact_(primitive.exact), frame_(frame) {
    const bool wants_tangents = tangent_uv_set != none && topology_ == Topology::triangles &&
                                std::cmp_less(tangent_uv_set, primitive.uv_sets.size()) &&
                                !primitive.uv_sets[tangent_uv_set].empty();
    const auto build = [&](const Primitive& complete) {
        layout_ = layout_of(complete, wants_tangents);
        store_vertices(complete, frame, store_elements(complete, order));
    };
    if (wants_tangents && primitive.normals.empty()) {
        build(with_tangents(with_flat_normals(primitive), tangent_uv_set));
    } else if (wants_tangents && primitive.tangents.empty()) {
        build(with_tangents(primitive, tangent_uv_set));
    } else {
        build(primitive);
    }
    has_vertex_alpha_ = std::ranges::any_of(primitive.colors, [](const Vec4f& color) { return color.w < 1; });
    make_clusters();
}

std::vector<std::uint32_t> Geometry::store_elements(const Primitive& primitive, std::span<const std::uint32_t> order) {
    const int floats_per_vertex = 4 * layout_.rows;
    if (primitive.positions.size() * floats_per_vertex > INT32_MAX) {
        fail("a primitive of {} vertices is too large; split it", primitive.positions.size());
    }
    const auto corners = static_cast<std::size_t>(topology_);
    Buffer<std::int32_t> offsets(primitive.positions.size(), none);
    std::vector<std::uint32_t> sources;
    const auto offset_of = [&](std::size_t element, std::size_t corner) {
        const std::uint32_t vertex = primitive.indices[element * corners + std::min(corner, corners - 1)];
        if (offsets[vertex] == none) {
            offsets[vertex] = static_cast<std::int32_t>(sources.size()) * floats_per_vertex;
            sources.push_back(vertex);
        }
        return offsets[vertex];
    };
    elements_.resize(order.size());
    sources.reserve(primitive.positions.size());
    for (std::size_t index = 0; index < order.size(); ++index) {
        // A scan's points and faces may be stored in any order.
        const auto ahead = [&](std::size_t count) {
            return order[std::min(index + count, order.size() - 1)] * corners;
        };
        __builtin_prefetch(&primitive.indices[ahead(32)]);
        __builtin_prefetch(&offsets[primitive.indices[ahead(16)]]);
        elements_[index] = {offset_of(order[index], 0), offset_of(order[index], 1), offset_of(order[index], 2), 0};
    }
    return sources;
}

void Geometry::store_vertices(const Primitive& primitive, const MeshFrame& frame,
                              std::span<const std::uint32_t> sources) {
    vertices_.resize(sources.size() * layout_.rows);
    parallel_ranges(sources.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const std::uint32_t source = sources[vertex];
            const auto uv = [&](int set) {
                return set < layout_.uv_sets && !primitive.uv_sets[set].empty() ? primitive.uv_sets[set][source]
                                                                                : Vec2f{};
            };
            const auto put = [&](int row, const Vec3f& xyz, float w) {
                vertices_[vertex * layout_.rows + row] = {finite(xyz.x), finite(xyz.y), finite(xyz.z), finite(w)};
            };
            put(0, frame.apply(primitive.positions[source]), uv(0).x);
            if (layout_.has_normals || layout_.uv_sets > 0) {
                put(1, layout_.has_normals ? primitive.normals[source] : Vec3f{}, uv(0).y);
            }
            if (layout_.tangent_row != none) {
                put(layout_.tangent_row, primitive.tangents[source].xyz(), primitive.tangents[source].w);
            }
            if (layout_.color_row != none)
                put(layout_.color_row, primitive.colors[source].xyz(), primitive.colors[source].w);
            for (int set = 1; set < layout_.uv_sets; ++set)
                put(layout_.second_uv_row + set - 1, {uv(set).x, uv(set).y, 0}, 0);
        }
    });
}

void Geometry::make_clusters() {
    clusters_.resize((elements_.size() + Cluster::size - 1) / Cluster::size);
    groups_.resize((clusters_.size() + lane_count - 1) / lane_count);
    parallel_for(groups_.size(), [&](std::size_t group) {
        Vec3<std::array<float, lane_count>> lows{};
        Vec3<std::array<float, lane_count>> highs{};
        const int count = static_cast<int>(std::min<std::size_t>(lane_count, clusters_.size() - group * lane_count));
        for (int lane = 0; lane < count; ++lane) {
            const Cluster& cluster = fill_cluster(static_cast<int>(group) * lane_count + lane);
            for (int axis = 0; axis < 3; ++axis) {
                Vec3f direction{};
                direction[axis] = 1;
                highs[axis][lane] = cluster.reach(direction);
                lows[axis][lane] = -cluster.reach(-direction);
            }
        }
        const auto as_vector = [](const std::array<float, lane_count>& values) { return load(values.data()); };
        const Vec3<Floats> low = each(lows, as_vector);
        const Vec3<Floats> high = each(highs, as_vector);
        constexpr float rounding = 1e-6F;
        groups_[group] = {(low + high) * 0.5F, (high - low) * 0.5F + rounding, bits_of(first_lanes(count))};
    });
}

const Cluster& Geometry::fill_cluster(int index) {
    Cluster& cluster = clusters_[index];
    Ints element = lane_indices() + index * Cluster::size;
    for (Cluster::Corners& corners : cluster.corners) {
        const Vec4<Ints> offsets = Gather<Ints>(min(element, element_count() - 1) << 2).ints(elements_.data());
        const auto position = [&](Ints offset) { return Gather<Ints>(offset).floats(vertices_.data()).xyz(); };
        corners = {position(offsets.x), position(offsets.y), position(offsets.z)};
        element += lane_count;
    }
    return cluster;
}

float Cluster::reach(const Vec3f& direction) const {
    Floats farthest = -std::numeric_limits<float>::infinity();
    for (const Corners& triangle : corners) {
        for (const Vec3<Floats>& corner : triangle) farthest = max(farthest, dot(corner, spread<Floats>(direction)));
    }
    return reduce_max(farthest);
}

float Geometry::reach(const Vec3f& direction, float floor) const {
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        for_each_lane(groups_[group].lanes & bits_of(groups_[group].reach(direction) > floor),
                      [&](int lane) { floor = max(floor, clusters_[group * lane_count + lane].reach(direction)); });
    }
    return floor;
}

}  // namespace tondo
