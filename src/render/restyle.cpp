#include "render/restyle.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "prepare/object_ids.hpp"
#include "render/colormaps.hpp"
#include "render/words.hpp"
#include "scene/deform.hpp"
#include "scene/normals.hpp"
#include "scene/vertex_copies.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

/// The sRGB level of the grey for what has no value.
constexpr std::uint8_t no_value_level = 160;

template <class Visit>
void for_each_primitive(Scene& scene, const Visit& visit) {
    for (Mesh& mesh : scene.meshes) std::ranges::for_each(mesh.primitives, visit);
}

void replace_normals(Primitive& primitive, Normals normals) {
    if (primitive.topology != Topology::triangles) return;
    primitive.exact = {};
    primitive.normals = {};
    primitive.tangents = {};
    for (MorphTarget& target : primitive.morph_targets) target.normals = target.tangents = {};
    if (normals == Normals::smooth) make_normals(primitive, weld(primitive.positions));
}

/// Each primitive keeps only the sidedness of its material.
void paint_all(Scene& scene, const Material& paint) {
    for_each_primitive(scene, [&](Primitive& primitive) {
        primitive.material = primitive.material == none || scene.materials[primitive.material].double_sided ? 0 : 1;
        primitive.colors = {};
        for (MorphTarget& target : primitive.morph_targets) target.colors = {};
    });
    scene.materials = {paint, paint};
    scene.materials[1].double_sided = false;
}

/// Gives each placement of a mesh a node and a copy of its own. Ids stay as they were.
void unshare_meshes(Scene& scene) {
    const ObjectIds ids = assign_object_ids(scene);
    std::vector<Mesh> meshes;
    std::uint64_t vertices = 0;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        if (scene.nodes[index].mesh == none) continue;
        if (index < ids.of_node.size()) scene.nodes[index].id = ids.of_node[index];
        const std::vector<Transform> instances = std::exchange(scene.nodes[index].instances, {});
        const Node node = scene.nodes[index];
        for (const Transform& instance : instances) {
            scene.nodes.push_back({.parent = static_cast<int>(index),
                                   .matrix = instance,
                                   .mesh = node.mesh,
                                   .skin = node.skin,
                                   .morph_weights = node.morph_weights});
        }
        scene.nodes[index].mesh = instances.empty() ? static_cast<int>(meshes.size()) : none;
        if (!instances.empty()) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) vertices += primitive.positions.size();
        if (vertices > limits::primitive_size / 4)
            fail("--color-by: the scene has over {} vertices after instancing", limits::primitive_size / 4);
        meshes.push_back(scene.meshes[node.mesh]);
    }
    scene.meshes = std::move(meshes);
}

/// A primitive's value at each vertex; empty if it has none.
struct VertexValues {
    Primitive* primitive;
    std::vector<double> values;
};

std::vector<VertexValues> coordinates_along(Scene& scene, int axis, std::optional<double> time) {
    unshare_meshes(scene);
    const Pose pose = pose_scene(scene, time);
    std::vector<VertexValues> all;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].mesh == none) continue;
        for (Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            const auto [posed, world_from_mesh] = deform(scene, pose, node, primitive);
            std::vector<double>& values = all.emplace_back(&primitive).values;
            for (const Vec3f& position : posed.positions)
                values.push_back(world_from_mesh.point(convert<double>(position))[axis]);
        }
    }
    return all;
}

/// Elements that have values of their own get vertices of their own.
std::vector<double> at_vertices(const ScalarProperty& property, Primitive& primitive) {
    if (!property.is_per_element) return {property.values.begin(), property.values.end()};
    std::vector<double> values(primitive.positions.size());
    append_copies(primitive, primitive.indices);
    std::iota(primitive.indices.begin(), primitive.indices.end(), values.size());
    for (const float value : property.values)
        values.insert(values.end(), static_cast<std::size_t>(primitive.topology), value);
    return values;
}

std::vector<VertexValues> property_values(Scene& scene, const std::string& name) {
    std::vector<VertexValues> all;
    std::set<std::string> names{"x", "y", "z"};
    for_each_primitive(scene, [&](Primitive& primitive) {
        all.push_back({&primitive});
        for (const ScalarProperty& property : std::exchange(primitive.properties, {})) {
            names.insert(property.name);
            if (property.name == name && all.back().values.empty())
                all.back().values = at_vertices(property, primitive);
        }
    });
    if (names.contains(name)) return all;
    const std::vector<std::string_view> known(names.begin(), names.end());
    fail<UsageError>("--color-by: {}", unknown_word("property", name, known));
}

Vec2d range_of(std::span<const VertexValues> all) {
    Vec2d range{Bounds::infinity, -Bounds::infinity};
    for (const auto& [primitive, values] : all) {
        for (const std::uint32_t vertex : values.empty() ? std::span<std::uint32_t>() : primitive->indices) {
            if (std::isfinite(values[vertex]))
                range = {std::min(range.x, values[vertex]), std::max(range.y, values[vertex])};
        }
    }
    return range;
}

/// A value becomes a texture coordinate, so that it is interpolated before it is looked up. The texture's second row is
/// for vertices without one.
void color_by(Scene& scene, const Options& options, std::optional<double> time) {
    const std::size_t axis = options.color_by.size() == 1 ? std::string_view("xyz").find(options.color_by) : 3;
    const std::vector<VertexValues> all =
        axis < 3 ? coordinates_along(scene, static_cast<int>(axis), time) : property_values(scene, options.color_by);
    const auto [low, high] = options.range.value_or(range_of(all));

    Image<std::uint8_t> ramp = colormap_row(options.colormap);
    const int width = ramp.size.width;
    ramp.reshape({width, 2}, 4);
    for (int x = 0; x < width; ++x)
        std::ranges::copy(std::array<std::uint8_t, 4>{no_value_level, no_value_level, no_value_level, 255},
                          ramp.at(x, 1));
    const Sampler sampler{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .mip = MipFilter::off};
    paint_all(scene, {.base_color = {1, 1, 1, 1},
                      .base_color_texture = {.image = static_cast<int>(scene.images.size()), .sampler = sampler}});
    scene.images.push_back({.name = "the colour map", .pixels = std::move(ramp)});

    for (const auto& [primitive, values] : all) {
        std::vector<Vec2f> uvs(primitive->positions.size(), {0.5F, 0.75F});
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            const double share = low == high ? 0.5 : std::clamp((values[vertex] - low) / (high - low), -1e4, 1e4);
            if (std::isnan(values[vertex] + share)) continue;
            uvs[vertex] = {static_cast<float>((0.5 + share * (width - 1)) / width), 0.25F};
        }
        primitive->uv_sets = {std::move(uvs)};
        primitive->exact = {};
        for (MorphTarget& target : primitive->morph_targets) target.uv_sets = {};
    }
}

}  // namespace

void restyle(Scene& scene, const Options& options, std::optional<double> time) {
    if (options.range && options.range->x == options.range->y) throw UsageError("--range: its two ends are the same");
    if (options.normals)
        for_each_primitive(scene, [&](Primitive& primitive) { replace_normals(primitive, *options.normals); });
    if (options.color)
        paint_all(scene, {.base_color = {options.color->rgb.x, options.color->rgb.y, options.color->rgb.z, 1}});
    if (!options.color_by.empty()) color_by(scene, options, time);
}

}  // namespace tondo
