#include "formats/gltf/nodes.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "formats/gltf/accessor.hpp"
#include "math/angles.hpp"
#include "scene/hierarchy.hpp"

namespace tondo::gltf {
namespace {

/// The bottom row, which glTF requires to be 0, 0, 0, 1, is ignored.
template <class T>
Transform from_columns(const std::array<T, 16>& m) {
    return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

void read_placement(Json json, Node& node) {
    if (json["matrix"]) node.matrix = from_columns(json["matrix"].numbers<16>());
    // A node may not have both forms. Exporters that write both give the same transform twice, or one as the identity.
    if (node.matrix != Transform{}) return;
    node.translation = json["translation"].vector_or(node.translation);
    node.rotation = json["rotation"].vector_or(node.rotation);
    node.scale = json["scale"].vector_or(node.scale);
}

template <class Value>
std::vector<Value> read_instance_attribute(const Document& document, Json reference, std::size_t count,
                                           const Value& fallback) {
    if (!reference) return std::vector<Value>(count, fallback);
    const Accessor accessor(document, reference);
    if (accessor.count() != count)
        reference.fail("has {} elements, but there are {} instances", accessor.count(), count);
    return accessor.read<Value>();
}

/// EXT_mesh_gpu_instancing.
void read_instances(const Document& document, Json attributes, Node& node) {
    const auto members = attributes.members();
    if (members.empty()) return;
    const std::size_t count = document.accessors.follow(members.front().second)["count"].size();
    if (count == 0) node.mesh = none;
    document.budget.claim(count * sizeof(Transform), attributes);
    const auto translations = read_instance_attribute(document, attributes["TRANSLATION"], count, Vec3f{0, 0, 0});
    const auto rotations = read_instance_attribute(document, attributes["ROTATION"], count, Vec4f{0, 0, 0, 1});
    const auto scales = read_instance_attribute(document, attributes["SCALE"], count, Vec3f{1, 1, 1});
    node.instances.reserve(count);
    for (std::size_t index = 0; index < count; ++index) {
        node.instances.push_back(Transform::from_parts(
            convert<double>(translations[index]), convert<double>(rotations[index]), convert<double>(scales[index])));
    }
}

/// What a node of the chosen scene carries.
void read_contents(const Document& document, Json json, Node& node) {
    node.camera = document.cameras.index_or_none(json["camera"]);
    node.light = document.lights.index_or_none(json.extension("KHR_lights_punctual")["light"]);
    node.mesh = document.meshes.index_or_none(json["mesh"]);
    if (node.mesh == none) return;
    node.skin = document.skins.index_or_none(json["skin"]);
    const Json weights = json["weights"] ? json["weights"] : document.meshes[node.mesh]["weights"];
    for (const Json weight : weights.elements()) node.morph_weights.push_back(static_cast<float>(weight.number()));
    document.budget.claim(node.morph_weights.size() * sizeof(float), json);
    read_instances(document, json.extension("EXT_mesh_gpu_instancing")["attributes"], node);
}

void set_parents(const Document& document, std::vector<Node>& nodes) {
    const int count = static_cast<int>(nodes.size());
    for (int parent = 0; parent < count; ++parent) {
        for (const Json reference : document.nodes[parent]["children"].elements()) {
            const int child = document.nodes.index(reference);
            if (nodes[child].parent != none) {
                reference.fail("nodes[{}] is already a child of nodes[{}]", child, nodes[child].parent);
            }
            nodes[child].parent = parent;
        }
    }
}

/// Which nodes the scene lists. If the file has no scenes, that is all of them.
std::vector<bool> listed_nodes(const Document& document, const std::string& name) {
    const Json fallback = document.root["scene"];
    const bool lists_all = name.empty() && document.scenes.size() == 0;
    std::vector<bool> is_listed(document.nodes.size(), lists_all);
    if (lists_all) return is_listed;
    const Json scene = !name.empty() ? document.scenes[document.scenes.choose("scene", name)]
                       : fallback    ? document.scenes.follow(fallback)
                                     : document.scenes[0];
    for (const Json node : scene["nodes"].elements()) is_listed[document.nodes.index(node)] = true;
    return is_listed;
}

}  // namespace

std::vector<Node> read_nodes(const Document& document, const std::string& scene) {
    std::vector<Node> nodes(document.nodes.size());
    std::vector<bool> is_in_scene = listed_nodes(document, scene);
    set_parents(document, nodes);
    for (const int index : parents_first(nodes)) {
        const Json json = document.nodes[index];
        Node& node = nodes[index];
        node.name = json["name"].text_or_empty();
        read_placement(json, node);
        if (node.parent != none && is_in_scene[node.parent]) is_in_scene[index] = true;
        if (is_in_scene[index]) read_contents(document, json, node);
    }
    return nodes;
}

Skin read_skin(const Document& document, Json json) {
    Skin skin;
    for (const Json joint : json["joints"].required().elements()) skin.joints.push_back(document.nodes.index(joint));
    skin.joint_from_mesh.resize(skin.joints.size());
    if (const Json reference = json["inverseBindMatrices"]) {
        const std::vector<Matrix4f> matrices = Accessor(document, reference).read<Matrix4f>();
        if (matrices.size() < skin.joints.size()) {
            reference.fail("has {} matrices, but there are {} joints", matrices.size(), skin.joints.size());
        }
        std::ranges::transform(std::span(matrices).first(skin.joints.size()), skin.joint_from_mesh.begin(),
                               from_columns<float>);
    }
    return skin;
}

NamedProjection read_camera(Json json) {
    std::string name = json["name"].text_or_empty();
    if (json["type"].choice<bool>({{"perspective", true}, {"orthographic", false}})) {
        return {std::move(name), Perspective{to_degrees(json["perspective"]["yfov"].number())}};
    }
    return {std::move(name), Orthographic{2 * std::abs(json["orthographic"]["ymag"].number())}};
}

Light read_light(Json json) {
    Light light;
    light.name = json["name"].text_or_empty();
    light.type = json["type"].choice<LightType>(
        {{"directional", LightType::directional}, {"point", LightType::point}, {"spot", LightType::spot}});
    light.color = json["color"].vector_or(light.color);
    light.intensity = json["intensity"].number_or(light.intensity);
    light.range = json["range"].number_or(light.range);
    if (const Json inner = json["spot"]["innerConeAngle"]) light.inner_angle = to_degrees(inner.number());
    if (const Json outer = json["spot"]["outerConeAngle"]) light.outer_angle = to_degrees(outer.number());
    return light;
}

}  // namespace tondo::gltf
