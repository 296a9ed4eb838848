#include "formats/single_mesh.hpp"

#include <utility>

namespace tondo {

void add_single_mesh(Scene& scene, const std::string& name, std::vector<Primitive> primitives, const Vec3d& origin) {
    std::erase_if(primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    scene.nodes.push_back({.name = name, .translation = origin, .mesh = static_cast<int>(scene.meshes.size())});
    scene.meshes.push_back({name, std::move(primitives)});
}

}  // namespace tondo
