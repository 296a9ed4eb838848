// Morph targets and linear blend skinning, as in the glTF 2.0 specification.

#include "scene/deform.hpp"

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/parallel.hpp"

namespace tondo {
namespace {

constexpr std::size_t deformed_per_job = 1 << 12;

/// The entries of a vertex array that one job works on.
struct VertexRange {
    std::size_t begin;
    std::size_t end;

    /// Empty for an attribute that the primitive lacks.
    template <class Array>
    auto of(Array& array) const {
        const std::span whole(array);
        return whole.empty() ? whole : whole.subspan(begin, end - begin);
    }
};

/// One weight for each target that has one.
std::span<const float> morph_weights_of(const Pose& pose, int node, const Primitive& primitive) {
    const std::span<const float> weights = pose.morph_weights[node];
    return weights.first(std::min(weights.size(), primitive.morph_targets.size()));
}

bool is_morphed(std::span<const float> weights) {
    return std::ranges::any_of(weights, [](float weight) { return weight != 0; });
}

bool is_skinned(const Node& node, const Primitive& primitive) {
    return node.skin != none && !primitive.influences.empty();
}

Vec4f with_sign(const Vec3f& tangent, float sign) { return {tangent.x, tangent.y, tangent.z, sign}; }

template <class T>
T displaced(const T& value, const T& offset) {
    return value + offset;
}

Vec4f displaced(const Vec4f& tangent, const Vec3f& offset) { return with_sign(tangent.xyz() + offset, tangent.w); }

template <class Value, class Offset>
void add_offsets(std::span<Value> values, std::span<const Offset> offsets, float weight) {
    const std::size_t count = std::min(values.size(), offsets.size());
    for (std::size_t index = 0; index < count; ++index)
        values[index] = displaced(values[index], offsets[index] * weight);
}

void add_target(Primitive& primitive, VertexRange range, const MorphTarget& target, float weight) {
    add_offsets(range.of(primitive.positions), range.of(target.positions), weight);
    add_offsets(range.of(primitive.normals), range.of(target.normals), weight);
    add_offsets(range.of(primitive.tangents), range.of(target.tangents), weight);
    add_offsets(range.of(primitive.colors), range.of(target.colors), weight);
    for (std::size_t set = 0; set < std::min(primitive.uv_sets.size(), target.uv_sets.size()); ++set) {
        add_offsets(range.of(primitive.uv_sets[set]), range.of(target.uv_sets[set]), weight);
    }
}

Vec4f saturated(const Vec4f& color) {
    const auto saturate = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    return {saturate(color.x), saturate(color.y), saturate(color.z), saturate(color.w)};
}

void apply_morphs(Primitive& primitive, std::span<const MorphTarget> targets, std::span<const float> weights) {
    parallel_ranges(primitive.positions.size(), deformed_per_job, [&](std::size_t begin, std::size_t end) {
        const VertexRange range{begin, end};
        for (std::size_t target = 0; target < weights.size(); ++target) {
            if (weights[target] != 0) add_target(primitive, range, targets[target], weights[target]);
        }
        for (Vec3f& normal : range.of(primitive.normals)) normal = normalize(normal);
        for (Vec4f& tangent : range.of(primitive.tangents)) tangent = with_sign(normalize(tangent.xyz()), tangent.w);
        for (Vec4f& color : range.of(primitive.colors)) color = saturated(color);
    });
}

/// The weighted mean of a vertex's joints. One without any weight follows the skin's first joint.
Transform blend(std::span<const Influence> influences, std::span<const Transform> joints) {
    Transform sum = Transform::scaling(0);
    double total = 0;
    for (const auto [joint, weight] : influences) {
        if (!(weight > 0)) continue;
        const Transform& matrix = joints[joint];
        sum = {sum.x + matrix.x * weight, sum.y + matrix.y * weight, sum.z + matrix.z * weight,
               sum.origin + matrix.origin * weight};
        total += weight;
    }
    if (total == 0) return joints.front();
    const double scale = 1 / total;
    return {sum.x * scale, sum.y * scale, sum.z * scale, sum.origin * scale};
}

Vec3f mapped_direction(const Transform& map, const Vec3f& direction) {
    return convert<float>(normalize(map.vector(convert<double>(direction))));
}

/// A mirror turns triangles inside out. Joints differ, so each triangle goes by most of its corners.
void rewind_mirrored(std::span<std::uint32_t> indices, std::span<const std::uint8_t> is_mirrored) {
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const std::span<std::uint32_t> corners = indices.subspan(first, 3);
        if (is_mirrored[corners[0]] + is_mirrored[corners[1]] + is_mirrored[corners[2]] >= 2) {
            std::swap(corners[1], corners[2]);
        }
    }
}

void apply_skin(Primitive& primitive, std::span<const Influence> influences, std::span<const Transform> joints) {
    const std::size_t vertices = primitive.positions.size();
    const std::size_t per_vertex = influences.size() / vertices;
    std::vector<std::uint8_t> is_mirrored(vertices);
    parallel_ranges(vertices, deformed_per_job, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const Transform map = blend(influences.subspan(vertex * per_vertex, per_vertex), joints);
            const bool mirrors = map.determinant() < 0;
            is_mirrored[vertex] = mirrors ? 1 : 0;
            primitive.positions[vertex] = convert<float>(map.point(convert<double>(primitive.positions[vertex])));
            if (!primitive.normals.empty()) {
                primitive.normals[vertex] = mapped_direction(map.for_normals(), primitive.normals[vertex]);
            }
            if (!primitive.tangents.empty()) {
                Vec4f& tangent = primitive.tangents[vertex];
                tangent = with_sign(mapped_direction(map, tangent.xyz()), mirrors ? -tangent.w : tangent.w);
            }
        }
    });
    if (primitive.topology == Topology::triangles && std::ranges::count(is_mirrored, 1) > 0) {
        rewind_mirrored(primitive.indices, is_mirrored);
    }
}

}  // namespace

std::vector<Transform> joint_matrices(const Skin& skin, const Pose& pose, const Vec3d& origin) {
    std::vector<Transform> matrices(skin.joints.size());
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
        matrices[joint] =
            Transform::translation(-origin) * pose.world_from_node[skin.joints[joint]] * skin.joint_from_mesh[joint];
    }
    return matrices;
}

bool is_deformed(const Scene& scene, const Pose& pose, int node, const Primitive& primitive) {
    return is_skinned(scene.nodes[node], primitive) || is_morphed(morph_weights_of(pose, node, primitive));
}

DeformedPrimitive deform(const Scene& scene, const Pose& pose, int node, const Primitive& primitive) {
    DeformedPrimitive result{.primitive = {.topology = primitive.topology,
                                           .indices = primitive.indices,
                                           .positions = primitive.positions,
                                           .normals = primitive.normals,
                                           .tangents = primitive.tangents,
                                           .colors = primitive.colors,
                                           .uv_sets = primitive.uv_sets,
                                           .material = primitive.material},
                             .world_from_mesh = pose.world_from_node[node]};

    const std::span<const float> weights = morph_weights_of(pose, node, primitive);
    if (is_morphed(weights)) apply_morphs(result.primitive, primitive.morph_targets, weights);

    if (is_skinned(scene.nodes[node], primitive)) {
        const Skin& skin = scene.skins[scene.nodes[node].skin];
        const Vec3d origin = pose.world_from_node[skin.joints.front()].origin;
        apply_skin(result.primitive, primitive.influences, joint_matrices(skin, pose, origin));
        result.world_from_mesh = Transform::translation(origin);
    }
    return result;
}

}  // namespace tondo
