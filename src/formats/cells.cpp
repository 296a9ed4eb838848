#include "formats/cells.hpp"

#include <algorithm>
#include <map>

#include "formats/triangulate.hpp"

namespace tondo {
namespace {

/// Calls `visit(cell, first, indices)` for each cell. `first` is the place of its first corner in `cells.corners`, and
/// `indices`, counted from there, make its lines or triangles.
template <class Visit>
void for_each_cell(const Cells& cells, std::span<const Vec3f> positions, const Visit& visit) {
    const Indices line{0, 1};
    Triangulator triangulator;
    for (std::size_t cell = 0, first = 0; cell < cells.sizes.size(); first += cells.sizes[cell++]) {
        const auto corners = std::span(cells.corners).subspan(first, cells.sizes[cell]);
        visit(cell, first, cells.topology == Topology::lines ? line : triangulator.triangulate(corners, positions));
    }
}

/// Properties with no values yet: those of the vertices, and then those of the cells.
std::vector<ScalarProperty> blank_properties(const Cells& cells, const Primitive& vertices) {
    std::vector<ScalarProperty> properties;
    for (const ScalarProperty& property : vertices.properties) properties.push_back({property.name});
    for (const ScalarProperty& property : cells.properties) properties.push_back({property.name, {}, true});
    return properties;
}

/// Gives a cell's values to the elements that its `indices` make. The cells' properties are the primitive's last.
void add_cell_values(const Cells& cells, std::size_t cell, const Indices& indices, Primitive& primitive) {
    const auto properties = std::span(primitive.properties).last(cells.properties.size());
    for (std::size_t index = 0; index < properties.size(); ++index) {
        std::vector<float>& values = properties[index].values;
        values.insert(values.end(), indices.size() / static_cast<std::size_t>(cells.topology),
                      cells.properties[index].values[cell]);
    }
}

/// For cells that have no colours or texture of their own, and so can use the file's vertices as they are.
Primitive with_shared_vertices(Cells cells, Primitive primitive) {
    primitive.topology = cells.topology;
    primitive.material = 0;
    const auto list_size = static_cast<std::uint32_t>(cells.topology);
    if (std::ranges::all_of(cells.sizes, [&](std::uint32_t size) { return size == list_size; })) {
        primitive.indices = std::move(cells.corners);
        std::ranges::move(cells.properties, std::back_inserter(primitive.properties));
        return primitive;
    }
    std::ranges::move(blank_properties(cells, {}), std::back_inserter(primitive.properties));
    for_each_cell(cells, primitive.positions, [&](std::size_t cell, std::size_t first, const Indices& indices) {
        add_cell_values(cells, cell, indices, primitive);
        for (const std::uint32_t index : indices) primitive.indices.push_back(cells.corners[first + index]);
    });
    return primitive;
}

/// What a cell has of its own comes before what its vertex has.
void add_corner(const Cells& cells, std::size_t cell, std::size_t corner, const Primitive& vertices, Primitive& part) {
    const std::uint32_t vertex = cells.corners[corner];
    part.positions.push_back(vertices.positions[vertex]);
    for (std::size_t index = 0; index < vertices.properties.size(); ++index)
        part.properties[index].values.push_back(vertices.properties[index].values[vertex]);
    if (!vertices.normals.empty()) part.normals.push_back(vertices.normals[vertex]);
    if (!cells.colors.empty() || !vertices.colors.empty()) {
        part.colors.push_back(cells.colors.empty() ? vertices.colors[vertex] : cells.colors[cell]);
    }
    if (!cells.corner_uvs.empty() || !vertices.uv_sets.empty()) {
        part.uv_sets.resize(1);
        part.uv_sets[0].push_back(cells.corner_uvs.empty() ? vertices.uv_sets[0][vertex] : cells.corner_uvs[corner]);
    }
}

/// Gives each cell vertices of its own, in one primitive for each texture.
void add_with_own_vertices(const Cells& cells, const Primitive& vertices, std::vector<Primitive>& primitives) {
    std::map<std::uint32_t, Primitive> parts;
    for_each_cell(cells, vertices.positions, [&](std::size_t cell, std::size_t first, const Indices& indices) {
        Primitive& part = parts[cells.textures.empty() ? 0 : cells.textures[cell]];
        if (part.properties.empty()) part.properties = blank_properties(cells, vertices);
        add_cell_values(cells, cell, indices, part);
        const auto start = static_cast<std::uint32_t>(part.positions.size());
        for (const std::uint32_t index : indices) part.indices.push_back(start + index);
        for (std::size_t corner = 0; corner < cells.sizes[cell]; ++corner)
            add_corner(cells, cell, first + corner, vertices, part);
    });
    for (auto& [texture, part] : parts) {
        part.topology = cells.topology;
        part.material = static_cast<int>(texture);
        primitives.push_back(std::move(part));
    }
}

/// MeshLab writes faces of one colour beside the vertex colours that are meant to be seen.
void drop_placeholder_colors(Cells& cells, const Primitive& vertices) {
    if (cells.topology != Topology::triangles || vertices.colors.empty()) return;
    if (std::ranges::adjacent_find(cells.colors, std::not_equal_to()) == cells.colors.end()) cells.colors.clear();
}

}  // namespace

std::vector<Primitive> make_primitives(Contents contents) {
    std::vector<Primitive> primitives;
    if (contents.cells.empty()) {
        Primitive& cloud = primitives.emplace_back(std::move(contents.vertices));
        cloud.topology = Topology::points;
        cloud.indices = consecutive_indices(cloud.positions.size());
        cloud.material = 0;
        return primitives;
    }
    for (Cells& cells : contents.cells) drop_placeholder_colors(cells, contents.vertices);

    // The file's vertices are moved into a primitive, not copied, so the first element is done last.
    for (const Cells& cells : std::span(contents.cells).subspan(1)) {
        add_with_own_vertices(cells, contents.vertices, primitives);
    }
    Cells& first = contents.cells.front();
    if (first.corner_uvs.empty() && first.colors.empty() && first.textures.empty()) {
        primitives.insert(primitives.begin(), with_shared_vertices(std::move(first), std::move(contents.vertices)));
    } else {
        add_with_own_vertices(first, contents.vertices, primitives);
    }
    return primitives;
}

}  // namespace tondo
