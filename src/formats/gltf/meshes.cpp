#include "formats/gltf/meshes.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/draco.hpp"
#include "formats/gltf/vertices.hpp"

namespace tondo::gltf {
namespace {

enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(Json mode) {
    const std::size_t code = mode.size_or(static_cast<std::size_t>(Mode::triangles));
    if (code > static_cast<std::size_t>(Mode::triangle_fan)) mode.fail("must be from 0 to 6, not {}", code);
    return static_cast<Mode>(code);
}

Topology topology_of(Mode mode) {
    return mode == Mode::points ? Topology::points : mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

bool is_list(Mode mode) { return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles; }

Indices as_list(Mode mode, Indices indices) {
    if (is_list(mode)) return indices;
    if (mode == Mode::line_loop && indices.size() > 1) indices.push_back(indices.front());
    Indices list;
    list.reserve(indices.size() * static_cast<std::size_t>(topology_of(mode)));
    if (mode == Mode::triangle_strip) {
        append_triangle_strip(indices, list);
    } else if (mode == Mode::triangle_fan) {
        append_triangle_fan(indices, list);
    } else {
        append_line_strip(indices, list);
    }
    return list;
}

/// Checks the indices. If they are too few to use every vertex, renumbers them and returns the vertices to keep: many
/// primitives often share one long array, and a copy of it all for each would grow as the square of the file.
Indices select_vertices(Indices& indices, std::size_t vertex_count, Json primitive) {
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (const std::uint32_t index : indices) {
        lowest = std::min(lowest, index);
        highest = std::max(highest, index);
    }
    if (highest >= vertex_count) primitive.fail("it has the index {}, but only {} vertices", highest, vertex_count);
    if (indices.size() >= vertex_count) return {};

    if (highest - lowest < indices.size()) {
        for (std::uint32_t& index : indices) index -= lowest;
        return consecutive_indices(highest - lowest + 1, lowest);
    }
    Indices used = indices;
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (std::uint32_t& index : indices) {
        index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
    }
    return used;
}

Indices read_indices(const Document& document, Json primitive, Mode mode, std::size_t vertex_count) {
    if (!primitive["indices"]) document.budget.claim(vertex_count * sizeof(std::uint32_t), primitive);
    Indices indices = primitive["indices"] ? Accessor(document, primitive["indices"]).read<std::uint32_t>()
                                           : consecutive_indices(vertex_count);
    const auto corners = static_cast<std::size_t>(topology_of(mode));
    if (!is_list(mode)) {
        document.budget.claim(indices.size() * corners * sizeof(std::uint32_t), primitive);
    } else if (indices.size() % corners != 0) {
        primitive.fail("it has {} indices, which is not a multiple of {}", indices.size(), corners);
    }
    return as_list(mode, std::move(indices));
}

int choose_material(const Document& document, Json json, int variant) {
    if (variant != none) {
        for (const Json mapping : json.extension("KHR_materials_variants")["mappings"].elements()) {
            for (const Json listed : mapping["variants"].elements()) {
                if (document.variants.index(listed) == variant) return document.materials.index(mapping["material"]);
            }
        }
    }
    return json["material"] ? document.materials.index(json["material"]) : static_cast<int>(document.materials.size());
}

/// One that draws nothing comes back without indices.
Primitive read_primitive(const Document& document, Json json, int variant) {
    Primitive primitive;
    const Mode mode = mode_of(json["mode"]);
    primitive.topology = topology_of(mode);
    primitive.material = choose_material(document, json, variant);

    const Json compression = json.extension("KHR_draco_mesh_compression");
    DracoMesh draco = compression ? decode_draco(document, compression, json["attributes"]) : DracoMesh();
    Attributes attributes = std::move(draco.attributes);
    add_attributes(document, json["attributes"].required(), attributes);
    if (!attributes.contains("POSITION")) return primitive;
    const std::size_t vertex_count = attributes.at("POSITION").count();
    if (vertex_count > limits::primitive_size) {
        json.fail("it has {} vertices, above the limit of {}", vertex_count, limits::primitive_size);
    }

    // Draco gives a list of triangles even where the mode says a strip.
    primitive.indices = compression && primitive.topology == Topology::triangles
                            ? std::move(draco.triangles)
                            : read_indices(document, json, mode, vertex_count);
    if (primitive.indices.empty()) return primitive;
    const Indices selection = select_vertices(primitive.indices, vertex_count, json);

    read_vertices(std::move(attributes), vertex_count, selection, primitive);
    for (const Json target : json["targets"].elements()) {
        Attributes offsets;
        add_attributes(document, target, offsets);
        primitive.morph_targets.push_back(read_morph_target(std::move(offsets), vertex_count, selection, primitive));
    }
    return primitive;
}

}  // namespace

std::vector<Mesh> read_meshes(const Document& document, const std::vector<Node>& nodes, int variant) {
    std::vector<bool> is_drawn(document.meshes.size());
    for (const Node& node : nodes) {
        if (node.mesh != none) is_drawn[node.mesh] = true;
    }

    std::vector<Mesh> meshes(document.meshes.size());
    std::vector<std::pair<Json, Primitive*>> jobs;
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        meshes[index].name = document.meshes[index]["name"].text_or_empty();
        if (!is_drawn[index]) continue;
        const std::vector<Json> primitives = document.meshes[index]["primitives"].elements();
        meshes[index].primitives.resize(primitives.size());
        for (std::size_t at = 0; at < primitives.size(); ++at) {
            jobs.emplace_back(primitives[at], &meshes[index].primitives[at]);
        }
    }
    parallel_for(jobs.size(),
                 [&](std::size_t job) { *jobs[job].second = read_primitive(document, jobs[job].first, variant); });

    for (Mesh& mesh : meshes) {
        std::erase_if(mesh.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
    }
    return meshes;
}

}  // namespace tondo::gltf
