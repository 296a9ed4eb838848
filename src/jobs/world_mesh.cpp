#include "jobs/world_mesh.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "scene/deform.hpp"

namespace tondo {
namespace {

void append_placed(Primitive& whole, const Primitive& part, const Transform& world_from_mesh) {
    if (world_from_mesh.x == Vec3d{} && world_from_mesh.y == Vec3d{} && world_from_mesh.z == Vec3d{}) return;
    const auto first = static_cast<std::uint32_t>(whole.positions.size());
    if (first + part.positions.size() > limits::primitive_size)
        fail("the mesh would have more than {} vertices", limits::primitive_size);
    for (const Vec3f& position : part.positions)
        whole.positions.push_back(convert<float>(world_from_mesh.point(convert<double>(position))));
    const bool is_mirrored = world_from_mesh.determinant() < 0;
    for (std::size_t corner = 0; corner < part.indices.size(); corner += 3) {
        for (const int offset : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
            whole.indices.push_back(first + part.indices[corner + offset]);
    }
}

}  // namespace

Primitive world_mesh(const Scene& scene, const Pose& pose) {
    Primitive whole;
    const std::vector<Transform> in_place(1);
    for (int index = 0; index < std::ssize(scene.nodes); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            if (primitive.topology != Topology::triangles) continue;
            const auto [posed, world_from_mesh] = deform(scene, pose, index, primitive);
            for (const Transform& instance : node.instances.empty() ? in_place : node.instances)
                append_placed(whole, posed, world_from_mesh * instance);
        }
    }
    return whole;
}

}  // namespace tondo
