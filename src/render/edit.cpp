#include "tondo/edit.hpp"

#include "base/fail.hpp"
#include "prepare/object_ids.hpp"
#include "scene/finite.hpp"
#include "scene/merge.hpp"
#include "scene/normals.hpp"
#include "scene/pose.hpp"
#include "scene/validate.hpp"

namespace tondo {

int add_model(Scene& scene, Scene model) {
    Vacancies vacancies;
    return add_model(scene, std::move(model), vacancies);
}

int add_model(Scene& scene, Scene model, Vacancies& vacancies) {
    const int root = take_room(scene.nodes, 1, vacancies.nodes);
    scene.nodes[root] = {.matrix = rotation_between(model.up, scene.up)};
    merge(scene, std::move(model), root, &vacancies);
    return root;
}

Transform parent_from_node(const Node& node) {
    return node.matrix * Transform::from_parts(node.translation, node.rotation, node.scale);
}

Transform world_from_node(const Scene& scene, int node) {
    Transform world;
    for (; node != none; node = scene.nodes[node].parent) world = parent_from_node(scene.nodes[node]) * world;
    return world;
}

void place_node(Node& node, const Transform& pose) {
    if (!is_finite(Transform::from_parts(node.translation, node.rotation, node.scale).inverse()))
        node.scale = {1, 1, 1};
    node.matrix = pose * Transform::from_parts(node.translation, node.rotation, node.scale).inverse();
}

std::vector<Vec3f> vertex_normals(const Primitive& primitive) {
    return primitive.topology == Topology::triangles ? mean_normals(primitive) : std::vector<Vec3f>();
}

void move_vertices(Primitive& primitive, std::vector<Vec3f> positions) {
    if (positions.size() != primitive.positions.size())
        fail<UsageError>("{} positions for {} vertices", positions.size(), primitive.positions.size());
    primitive.positions = std::move(positions);
    if (!primitive.normals.empty() && primitive.topology == Topology::triangles)
        primitive.normals = vertex_normals(primitive);
    primitive.tangents.clear();
    primitive.exact = {};
}

Bounds bounds_of(const Scene& scene, std::optional<double> time) {
    validate(scene);
    return posed_bounds(scene, pose_scene(scene, time));
}

std::vector<std::uint32_t> object_ids(const Scene& scene) { return assign_object_ids(scene).of_node; }

}  // namespace tondo
