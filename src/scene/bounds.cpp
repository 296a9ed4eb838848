#include <cstdint>
#include <span>

#include "base/parallel.hpp"
#include "scene/deform.hpp"
#include "scene/finite.hpp"
#include "scene/pose.hpp"

namespace tondo {
namespace {

constexpr std::size_t bounded_per_job = 1 << 14;

bool holds(const Bounds& box, const Vec3d& point) {
    return box.low.x <= point.x && point.x <= box.high.x && box.low.y <= point.y && point.y <= box.high.y &&
           box.low.z <= point.z && point.z <= box.high.z;
}

/// The vertices that a primitive's elements use, for measuring in any number of places.
class DrawnVertices {
public:
    explicit DrawnVertices(const Primitive& primitive)
        : positions_(primitive.positions), is_drawn_(primitive.positions.size()) {
        for (const std::uint32_t vertex : primitive.indices) is_drawn_[vertex] = 1;
        local_ = measure({});
    }

    /// Grows `world` around the mesh, or around each of its instances.
    void add_to(Bounds& world, const Transform& world_from_mesh, std::span<const Transform> instances) const {
        if (instances.empty()) add_to(world, world_from_mesh);
        for (const Transform& instance : instances) add_to(world, world_from_mesh * instance);
    }

private:
    void add_to(Bounds& world, const Transform& world_from_mesh) const {
        // Most parts of a large scene lie inside what is already known, and their box shows it.
        if (!local_.empty() && !box_lies_within(world, world_from_mesh)) world.add(measure(world_from_mesh));
    }

    bool box_lies_within(const Bounds& world, const Transform& world_from_mesh) const {
        for (const double x : {local_.low.x, local_.high.x}) {
            for (const double y : {local_.low.y, local_.high.y}) {
                for (const double z : {local_.low.z, local_.high.z}) {
                    if (!holds(world, world_from_mesh.point({x, y, z}))) return false;
                }
            }
        }
        return true;
    }

    Bounds measure(const Transform& map) const {
        std::vector<Bounds> parts(positions_.size() / bounded_per_job + 1);
        parallel_ranges(positions_.size(), bounded_per_job, [&](std::size_t begin, std::size_t end) {
            Bounds part;
            for (std::size_t vertex = begin; vertex < end; ++vertex) {
                const Vec3d point = map.point(convert<double>(positions_[vertex]));
                if (is_drawn_[vertex] != 0 && is_finite(point)) part.add(point);
            }
            parts[begin / bounded_per_job] = part;
        });
        Bounds whole;
        for (const Bounds& part : parts) whole.add(part);
        return whole;
    }

    std::span<const Vec3f> positions_;
    std::vector<std::uint8_t> is_drawn_;
    Bounds local_;
};

std::vector<std::vector<int>> nodes_by_mesh(const Scene& scene) {
    std::vector<std::vector<int>> nodes(scene.meshes.size());
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (const int mesh = scene.nodes[node].mesh; mesh != none) nodes[mesh].push_back(node);
    }
    return nodes;
}

void add_primitive(Bounds& world, const Scene& scene, const Pose& pose, const Primitive& primitive,
                   std::span<const int> nodes) {
    std::optional<DrawnVertices> rigid;
    for (const int node : nodes) {
        const std::vector<Transform>& instances = scene.nodes[node].instances;
        if (is_deformed(scene, pose, node, primitive)) {
            const DeformedPrimitive deformed = deform(scene, pose, node, primitive);
            DrawnVertices(deformed.primitive).add_to(world, deformed.world_from_mesh, instances);
        } else {
            if (!rigid) rigid.emplace(primitive);
            rigid->add_to(world, pose.world_from_node[node], instances);
        }
    }
}

}  // namespace

Bounds posed_bounds(const Scene& scene, const Pose& pose) {
    const std::vector<std::vector<int>> nodes = nodes_by_mesh(scene);
    Bounds world;
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            add_primitive(world, scene, pose, primitive, nodes[mesh]);
        }
    }
    return world;
}

}  // namespace tondo
