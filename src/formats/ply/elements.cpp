#include "formats/ply/elements.hpp"

#include <algorithm>

#include "base/large_vectors.hpp"
#include "base/limits.hpp"
#include "formats/local_positions.hpp"
#include "formats/ply/colors.hpp"
#include "formats/ply/scalars.hpp"
#include "formats/uv.hpp"

namespace tondo::ply {
namespace {

std::size_t required(std::optional<std::size_t> property, const Element& element, std::string_view name) {
    if (!property) fail("element {} has no property \"{}\"", excerpt(element.name), name);
    return *property;
}

[[noreturn]] void fail_on_index(double value, std::size_t vertex_count) {
    fail("there is no vertex {}; the file has {}", value, vertex_count);
}

std::uint32_t vertex_index(double value, std::size_t vertex_count) {
    if (!(value >= 0 && value < static_cast<double>(vertex_count))) fail_on_index(value, vertex_count);
    return static_cast<std::uint32_t>(value);
}

std::size_t index_list_of(const Element& element) {
    return required(element.find_list({"vertex_indices", "vertex_index"}), element, "vertex_indices");
}

void read_vertices(const Element& element, RowReader& rows, Contents& contents) {
    const std::size_t x = required(element.find_value({"x"}), element, "x");
    const std::size_t y = required(element.find_value({"y"}), element, "y");
    const auto z = element.find_value({"z"});
    const auto nx = element.find_value({"nx", "normal_x"});
    const auto ny = element.find_value({"ny", "normal_y"});
    const auto nz = element.find_value({"nz", "normal_z"});
    auto u = element.find_value({"s", "u", "texture_u", "texture_s"});
    auto v = element.find_value({"t", "v", "texture_v", "texture_t"});
    const bool has_normals = nx && ny && nz;
    const bool has_uvs = u && v;
    if (!has_uvs) u = v = std::nullopt;  // A lone t is a time.

    PositionList points;
    std::vector<Vec3f> normals;
    std::vector<Vec2f> uvs;
    ColorColumns colors(element);
    ScalarColumns scalars(element, false, colors, {x, y, z, nx, ny, nz, u, v});
    points.reserve(element.count);
    if (has_normals) reserve_large(normals, element.count);
    if (has_uvs) reserve_large(uvs, element.count);
    rows.read(element, [&](const Row& row) {
        points.add(Vec3d{row.value(x), row.value(y), z ? row.value(*z) : 0});
        if (has_normals) normals.push_back(convert<float>(Vec3d{row.value(*nx), row.value(*ny), row.value(*nz)}));
        if (has_uvs) uvs.push_back(uv_from_bottom(row.value(*u), row.value(*v)));
        colors.add(row);
        scalars.add(row);
    });

    LocalPositions local = points.take();
    contents.origin = local.origin;
    contents.vertices.positions = std::move(local.positions);
    contents.vertices.colors = colors.take();
    contents.vertices.properties = scalars.take();
    if (has_uvs) contents.vertices.uv_sets.push_back(std::move(uvs));
    // Programs that have no normals often write zeros.
    if (std::ranges::any_of(normals, [](const Vec3f& normal) { return normal != Vec3f{}; })) {
        contents.vertices.normals = std::move(normals);
    }
}

/// A face without texture has an empty list.
void add_corner_uvs(std::span<const double> list, std::size_t corners, std::vector<Vec2f>& uvs) {
    if (list.empty()) uvs.resize(uvs.size() + corners);
    if (!list.empty() && list.size() != 2 * corners) {
        fail("it has {} texture coordinates for {} corners", list.size(), corners);
    }
    for (std::size_t at = 0; at < list.size(); at += 2) uvs.push_back(uv_from_bottom(list[at], list[at + 1]));
}

Cells read_faces(const Element& element, RowReader& rows, std::size_t vertex_count, std::size_t texture_count) {
    const std::size_t indices = index_list_of(element);
    const auto uvs = element.find_list({"texcoord"});
    const auto texture = element.find_value({"texnumber"});
    Cells faces;
    ColorColumns colors(element);
    ScalarColumns scalars(element, true, colors, {texture});
    reserve_large(faces.corners, 3 * element.count);
    reserve_large(faces.sizes, element.count);
    faces.sizes.assign(rows.read_triangles(element, vertex_count, faces.corners), 3);
    const auto add_face = [&](const Row& row) {
        const std::span<const double> corners = row.list(indices);
        for (const double corner : corners) faces.corners.push_back(vertex_index(corner, vertex_count));
        faces.sizes.push_back(static_cast<std::uint32_t>(corners.size()));
        if (uvs) add_corner_uvs(row.list(*uvs), corners.size(), faces.corner_uvs);
        if (texture && texture_count > 0) {
            // MeshLab writes -1 for no texture, which gets the index after the last.
            const double number = row.value(*texture);
            const bool is_named = number >= 0 && number < static_cast<double>(texture_count);
            faces.textures.push_back(
                static_cast<std::uint32_t>(is_named ? number : static_cast<double>(texture_count)));
        }
        colors.add(row);
        scalars.add(row);
    };
    rows.read(element, add_face, faces.sizes.size());
    faces.colors = colors.take();
    faces.properties = scalars.take();
    return faces;
}

/// In a row's list, -1 ends one strip and starts the next.
Cells read_strips(const Element& element, RowReader& rows, std::size_t vertex_count) {
    const std::size_t indices = index_list_of(element);
    Cells triangles;
    Indices strip;
    const auto end_strip = [&] {
        append_triangle_strip(strip, triangles.corners);
        strip.clear();
    };
    rows.read(element, [&](const Row& row) {
        for (const double value : row.list(indices)) {
            if (value == -1) {
                end_strip();
            } else {
                strip.push_back(vertex_index(value, vertex_count));
            }
        }
        end_strip();
    });
    triangles.sizes.assign(triangles.corners.size() / 3, 3);
    return triangles;
}

/// Edges that name their ends in some other way hold data about the faces, and are not drawn.
Cells read_edges(const Element& element, RowReader& rows, std::size_t vertex_count) {
    const auto from = element.find_value({"vertex1"});
    const auto to = element.find_value({"vertex2"});
    Cells edges{.topology = Topology::lines};
    ColorColumns colors(element);
    ScalarColumns scalars(element, true, colors, {from, to});
    rows.read(element, [&](const Row& row) {
        if (!from || !to) return;
        for (const std::size_t end : {*from, *to}) edges.corners.push_back(vertex_index(row.value(end), vertex_count));
        edges.sizes.push_back(2);
        colors.add(row);
        scalars.add(row);
    });
    edges.colors = colors.take();
    edges.properties = scalars.take();
    return edges;
}

const Element& vertex_element(const Header& header) {
    const auto found = std::ranges::find_if(
        header.elements, [](const Element& element) { return equal_ignoring_case(element.name, "vertex"); });
    if (found == header.elements.end()) fail("the header has no \"vertex\" element");
    if (found->count > limits::primitive_size) {
        fail("the header claims {} vertices, above the limit of {}", found->count, limits::primitive_size);
    }
    return *found;
}

}  // namespace

Contents read_elements(const Header& header, RowReader& rows) {
    const Element& vertices = vertex_element(header);
    Contents contents;
    for (const Element& element : header.elements) {
        if (element.count == 0) continue;
        rows.check_room_for(element);
        if (&element == &vertices) {
            read_vertices(element, rows, contents);
        } else if (equal_ignoring_case(element.name, "face")) {
            contents.cells.push_back(read_faces(element, rows, vertices.count, header.texture_files.size()));
        } else if (equal_ignoring_case(element.name, "tristrips")) {
            contents.cells.push_back(read_strips(element, rows, vertices.count));
        } else if (equal_ignoring_case(element.name, "edge") && !element.properties.empty()) {
            contents.cells.push_back(read_edges(element, rows, vertices.count));
        } else {
            rows.read(element, [](const Row&) {});
        }
    }
    std::erase_if(contents.cells, [](const Cells& cells) { return cells.corners.empty(); });
    return contents;
}

}  // namespace tondo::ply
