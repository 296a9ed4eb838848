#include "formats/single_mesh.hpp"

#include <algorithm>

#include "scene/finite.hpp"

namespace tondo {

LocalPositions localize(std::span<const Vec3d> points) {
    // In diagonals of the bounds. Nearer than this, rounding loses at most 4 of float's 24 bits.
    constexpr double far = 16;
    Bounds bounds;
    for (const Vec3d& point : points) {
        if (is_finite(point)) bounds.add(point);
    }
    LocalPositions local;
    if (!bounds.empty() && length(bounds.center()) > far * length(bounds.size())) local.origin = bounds.center();
    local.positions.resize(points.size());
    std::ranges::transform(points, local.positions.begin(),
                           [origin = local.origin](const Vec3d& point) { return convert<float>(point - origin); });
    return local;
}

void add_single_mesh(Scene& scene, const std::filesystem::path& path, std::vector<Primitive> primitives,
                     const Vec3d& origin) {
    std::erase_if(primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    const std::string name = path.stem().string();
    scene.nodes.push_back({.name = name, .translation = origin, .mesh = static_cast<int>(scene.meshes.size())});
    scene.meshes.push_back({name, std::move(primitives)});
}

}  // namespace tondo
