#include "formats/single_mesh.hpp"

#include <algorithm>

#include "scene/finite.hpp"

namespace tondo {

Vec3d local_origin(const Bounds& bounds) {
    // In diagonals of the bounds. Nearer than this, rounding loses at most 4 of float's 24 bits.
    constexpr double far = 16;
    return !bounds.empty() && length(bounds.center()) > far * length(bounds.size()) ? bounds.center() : Vec3d{};
}

LocalPositions localize(std::span<const Vec3d> points) {
    Bounds bounds;
    for (const Vec3d& point : points) {
        if (is_finite(point)) bounds.add(point);
    }
    LocalPositions local{local_origin(bounds)};
    local.positions.resize(points.size());
    std::ranges::transform(points, local.positions.begin(),
                           [origin = local.origin](const Vec3d& point) { return convert<float>(point - origin); });
    return local;
}

void add_single_mesh(Scene& scene, const std::string& name, std::vector<Primitive> primitives, const Vec3d& origin) {
    std::erase_if(primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    scene.nodes.push_back({.name = name, .translation = origin, .mesh = static_cast<int>(scene.meshes.size())});
    scene.meshes.push_back({name, std::move(primitives)});
}

}  // namespace tondo
