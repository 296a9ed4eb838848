#include "render/shaders/vertex_arrays.hpp"

#include "scene/normals.hpp"
#include "scene/tangents.hpp"

namespace tondo {
namespace {

enum Location : std::uint8_t { position, normal, uv, tangent, color, joints, weights, uv1 };
constexpr std::array attribute_names{"position", "normal", "uv", "tangent", "color", "joints", "weights", "uv1"};

/// A scene's v runs down an image, and OpenGL's up.
std::vector<Vec2f> flipped_uvs(const Primitive& primitive, std::size_t set) {
    std::vector<Vec2f> uvs = set < primitive.uv_sets.size() ? primitive.uv_sets[set] : std::vector<Vec2f>();
    for (Vec2f& point : uvs) point.y = 1 - point.y;
    return uvs;
}

/// The four heaviest of each vertex, with weights that sum to 1.
std::pair<std::vector<Vec4f>, std::vector<Vec4f>> joints_and_weights(const Primitive& primitive) {
    const std::size_t per_vertex = primitive.influences.size() / primitive.positions.size();
    std::vector<Vec4f> numbers;
    std::vector<Vec4f> shares;
    std::vector<Influence> own;
    for (auto first = primitive.influences.begin(); first != primitive.influences.end(); first += per_vertex) {
        own.assign(first, first + per_vertex);
        std::erase_if(own, [](const Influence& influence) { return !(influence.weight > 0); });
        std::ranges::stable_sort(own, std::greater(), &Influence::weight);
        if (own.empty()) own.push_back({0, 1});
        own.resize(4);
        const Vec4f weight{own[0].weight, own[1].weight, own[2].weight, own[3].weight};
        numbers.push_back(convert<float>(Vec4<std::uint32_t>{own[0].joint, own[1].joint, own[2].joint, own[3].joint}));
        shares.push_back(weight / (weight.x + weight.y + weight.z + weight.w));
    }
    return {numbers, shares};
}

}  // namespace

gl::VertexArray make_vertex_array(const Primitive& primitive, const glsl::Shader& shader) {
    const auto reads = [&](Location location) {
        return std::ranges::any_of(shader.inputs, [&](const glsl::Port& input) {
            return input.is_used && (input.location == location || input.name == attribute_names[location]);
        });
    };
    if (primitive.topology == Topology::triangles) {
        if (primitive.normals.empty() && (reads(normal) || reads(tangent))) {
            return make_vertex_array(with_flat_normals(primitive), shader);
        }
        if (primitive.tangents.empty() && reads(tangent)) return make_vertex_array(with_tangents(primitive, 0), shader);
    }

    gl::VertexArray array{.indices = gl::BufferObject::of(primitive.indices)};
    const auto add = [&]<class T>(Location location, const std::vector<T>& values, const T& otherwise) {
        if (location != position && !reads(location)) return;
        array.attributes.push_back(
            {.location = location,
             .name = attribute_names[location],
             .buffer = values.empty() ? gl::BufferObject::of(std::array{otherwise}) : gl::BufferObject::of(values),
             .components = sizeof(T) / sizeof(float),
             .divisor = values.empty() ? 1 : 0});
    };
    const auto [joint_numbers, joint_weights] = joints_and_weights(primitive);
    add(position, primitive.positions, {});
    add(normal, primitive.normals, {0, 0, 1});
    add(uv, flipped_uvs(primitive, 0), {});
    add(tangent, primitive.tangents, {1, 0, 0, 1});
    add(color, primitive.colors, {1, 1, 1, 1});
    add(joints, joint_numbers, {});
    add(weights, joint_weights, {1, 0, 0, 0});
    add(uv1, flipped_uvs(primitive, 1), {});
    return array;
}

}  // namespace tondo
