#include "prepare/object_ids.hpp"

#include "scene/hierarchy.hpp"

namespace tondo {

ObjectIds assign_object_ids(const Scene& scene) {
    const auto name_of = [&](std::size_t index) {
        const Node& node = scene.nodes[index];
        if (!node.name.empty()) return node.name;
        if (node.mesh != none && !scene.meshes[node.mesh].name.empty()) return scene.meshes[node.mesh].name;
        return "node " + std::to_string(index);
    };

    ObjectIds ids{.of_node = std::vector<std::uint32_t>(scene.nodes.size())};
    for (const int index : parents_first(scene.nodes)) {
        const Node& node = scene.nodes[index];
        ids.of_node[index] = node.id == 0 && node.parent != none ? ids.of_node[node.parent] : node.id;
        if (node.id != 0 && (!node.name.empty() || node.mesh != none)) ids.names.try_emplace(node.id, name_of(index));
    }
    // A group that has no name, and no member with its id, goes by its index.
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].id != 0) ids.names.try_emplace(scene.nodes[index].id, name_of(index));
    }
    std::uint32_t next = 1;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].mesh == none || ids.of_node[index] != 0) continue;
        while (ids.names.contains(next)) ++next;
        ids.of_node[index] = next;
        ids.names[next] = name_of(index);
    }
    return ids;
}

}  // namespace tondo
