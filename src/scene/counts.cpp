#include "scene/counts.hpp"

#include <algorithm>
#include <vector>

namespace tondo {

DrawnCounts drawn_counts(const Scene& scene) {
    DrawnCounts counts;
    std::vector<std::uint64_t> copies(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) copies[node.mesh] += std::max<std::size_t>(node.instances.size(), 1);
    }
    for (std::size_t mesh = 0; mesh < copies.size(); ++mesh) {
        counts.objects += copies[mesh];
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            std::uint64_t& elements = primitive.topology == Topology::triangles ? counts.triangles
                                      : primitive.topology == Topology::lines   ? counts.lines
                                                                                : counts.points;
            elements += copies[mesh] * element_count(primitive);
            counts.vertices += copies[mesh] * primitive.positions.size();
        }
    }
    return counts;
}

}  // namespace tondo
