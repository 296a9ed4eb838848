#include "scene/normals.hpp"

#include <algorithm>
#include <numeric>

namespace tondo {

Primitive with_flat_normals(const Primitive& source) {
    const auto by_corner = [&]<class T>(const std::vector<T>& values) {
        const std::size_t per_vertex = values.size() / std::max<std::size_t>(source.positions.size(), 1);
        std::vector<T> copies;
        for (const std::uint32_t index : source.indices) {
            std::ranges::copy(std::span(values).subspan(index * per_vertex, per_vertex), std::back_inserter(copies));
        }
        return copies;
    };
    Primitive flat{.indices = source.indices,
                   .positions = by_corner(source.positions),
                   .colors = by_corner(source.colors),
                   .influences = by_corner(source.influences)};
    std::iota(flat.indices.begin(), flat.indices.end(), 0U);
    for (const std::vector<Vec2f>& set : source.uv_sets) flat.uv_sets.push_back(by_corner(set));
    for (std::size_t first = 0; first < flat.positions.size(); first += 3) {
        const auto corner = [&](std::size_t index) { return convert<double>(flat.positions[first + index]); };
        flat.normals.insert(flat.normals.end(), 3,
                            convert<float>(normalize(cross(corner(1) - corner(0), corner(2) - corner(0)))));
    }
    return flat;
}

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
