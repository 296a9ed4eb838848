#include "scene/normals.hpp"

#include <numeric>

#include "scene/vertex_copies.hpp"

namespace tondo {

Primitive with_flat_normals(const Primitive& source) {
    const auto by_corner = [&](const auto& values) {
        return copies_of(values, source.positions.size(), source.indices);
    };
    Primitive flat{.indices = source.indices,
                   .positions = by_corner(source.positions),
                   .colors = by_corner(source.colors),
                   .influences = by_corner(source.influences)};
    std::iota(flat.indices.begin(), flat.indices.end(), 0U);
    for (const std::vector<Vec2f>& set : source.uv_sets) flat.uv_sets.push_back(by_corner(set));
    for (std::size_t first = 0; first < flat.indices.size(); first += 3) {
        const Vec3d area = area_vector(flat.positions, &flat.indices[first]);
        flat.normals.insert(flat.normals.end(), 3, convert<float>(normalize(area)));
    }
    return flat;
}

std::vector<Vec3f> mean_normals(const Primitive& primitive, std::span<const std::uint32_t> groups) {
    const auto group_of = [&](std::size_t vertex) { return groups.empty() ? vertex : groups[vertex]; };
    std::vector<Vec3d> sums(primitive.positions.size());
    for_each_triangle(primitive, [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, const Vec3d& normal) {
        for (const std::uint32_t vertex : {a, b, c}) sums[group_of(vertex)] = sums[group_of(vertex)] + normal;
    });
    std::vector<Vec3f> normals(sums.size());
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex)
        normals[vertex] = convert<float>(normalize(sums[group_of(vertex)]));
    return normals;
}

void make_normals(Primitive& primitive, std::span<const std::uint32_t> groups) {
    primitive.normals = mean_normals(primitive, groups);
    primitive.tangents.clear();
}

}  // namespace tondo
