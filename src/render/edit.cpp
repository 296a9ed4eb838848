#include "tondo/edit.hpp"

#include "prepare/object_ids.hpp"
#include "scene/merge.hpp"
#include "scene/pose.hpp"
#include "scene/validate.hpp"

namespace tondo {

int add_model(Scene& scene, Scene model) {
    const auto root = static_cast<int>(scene.nodes.size());
    scene.nodes.push_back({.matrix = rotation_between(model.up, scene.up)});
    merge(scene, std::move(model), root);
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

Bounds bounds_of(const Scene& scene, std::optional<double> time) {
    validate(scene);
    return posed_bounds(scene, pose_scene(scene, time));
}

std::vector<std::uint32_t> object_ids(const Scene& scene) { return assign_object_ids(scene).of_node; }

}  // namespace tondo
