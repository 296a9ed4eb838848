#include "scene/normals.hpp"

namespace tondo {

void make_normals(Primitive& primitive, std::span<const std::uint32_t> groups) {
    std::vector<Vec3d> sums(groups.size());
    for_each_triangle(primitive, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d& normal) {
        for (const std::uint32_t vertex : {a, b, c}) sums[groups[vertex]] = sums[groups[vertex]] + normal;
    });
    primitive.normals.resize(groups.size());
    for (std::size_t vertex = 0; vertex < groups.size(); ++vertex)
        primitive.normals[vertex] = convert<float>(normalize(sums[groups[vertex]]));
    primitive.tangents.clear();
}

}  // namespace tondo
