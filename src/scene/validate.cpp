#include "scene/validate.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>
#include <variant>

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "math/formula.hpp"
#include "scene/animation.hpp"
#include "scene/counts.hpp"
#include "scene/finite.hpp"
#include "scene/hierarchy.hpp"

namespace tondo {
namespace {

/// Checks each entry, and names the one that fails. The name is made only then, as lists can be long.
template <class T, class Check>
void check_each(std::string_view kind, const std::vector<T>& entries, const Check& check) {
    for (std::size_t index = 0; index < entries.size(); ++index) {
        try {
            check(entries[index]);
        } catch (const Error& error) {
            if constexpr (requires(T entry) { entry.name; }) {
                const std::string& name = entries[index].name;
                if (!name.empty()) fail("{} {} \"{}\": {}", kind, index, name, error.what());
            }
            fail("{} {}: {}", kind, index, error.what());
        }
    }
}

void check_index(std::string_view kind, std::int64_t index, std::size_t count) {
    if (index < 0 || std::cmp_greater_equal(index, count)) {
        fail("{} {} is out of range: there are {}", kind, index, count);
    }
}

void check_optional_index(std::string_view kind, int index, std::size_t count) {
    if (index != none) check_index(kind, index, count);
}

template <class... Values>
void check_finite(std::string_view what, const Values&... values) {
    if (!(is_finite(values) && ...)) fail("{} is not finite", what);
}

void check_image(const TextureImage& image) {
    const Image<std::uint8_t>& pixels = image.pixels;
    if (!image.encoded.bytes.empty()) return;
    if (pixels.empty()) fail("image \"{}\" is empty", image.name);
    if (pixels.channels != 4 || pixels.size.width <= 0 || pixels.values.size() != 4 * pixels.size.area()) {
        fail("image \"{}\" has {} values, which are not {}x{} RGBA pixels", image.name, pixels.values.size(),
             pixels.size.width, pixels.size.height);
    }
}

void check_material(const Scene& scene, const Material& material) {
    check_finite("a colour", material.base_color, material.specular, material.emission);
    check_finite("a factor", material.metallic, material.roughness, material.glossiness, material.normal_scale,
                 material.occlusion_strength, material.alpha_cutoff);
    check_finite("a colour", material.specular_color, material.attenuation_color, material.diffuse_transmission_color,
                 material.sheen_color);
    check_finite("a factor", material.ior, material.specular_strength, material.transmission, material.thickness,
                 material.attenuation_distance, material.dispersion, material.diffuse_transmission, material.clearcoat,
                 material.clearcoat_roughness, material.clearcoat_normal_scale, material.sheen_roughness,
                 material.iridescence, material.iridescence_ior, material.iridescence_thickness,
                 material.iridescence_thickness_min, material.anisotropy, material.anisotropy_rotation,
                 material.subsurface, material.subsurface_radius, material.displacement_scale,
                 material.displacement_level);
    for_each_texture(material, [&](const Texture& texture) {
        if (!texture) return;
        check_index("image", texture.image, scene.images.size());
        check_image(scene.images[texture.image]);
        if (texture.uv_set < 0) fail("UV set {} is negative", texture.uv_set);
        check_finite("a texture transform", texture.scale, texture.rotation, texture.offset);
    });
}

/// For a primitive or a morph target.
template <class Attributes>
void check_lengths(const Attributes& attributes, std::size_t vertices) {
    const auto check_length = [&](std::string_view what, std::size_t count) {
        if (count != 0 && count != vertices) fail("{} {} for {} vertices", count, what, vertices);
    };
    check_length("positions", attributes.positions.size());
    check_length("normals", attributes.normals.size());
    check_length("tangents", attributes.tangents.size());
    check_length("colours", attributes.colors.size());
    for (const std::vector<Vec2f>& uvs : attributes.uv_sets) check_length("texture coordinates", uvs.size());
}

void check_exact(std::monostate /*nothing*/) {}

void check_exact(const ExactSphere& sphere) {
    if (!(sphere.radius > 0 && is_finite(sphere.radius))) fail("the sphere's radius is not a positive number");
}

void check_exact(const ImplicitSurface& surface) {
    const Vec3d size = surface.bounds.size();
    if (!(size.x > 0 && size.y > 0 && size.z > 0 && is_finite(size))) fail("the formula's bounds are not a box");
    within("the formula", [&] { parse_formula(surface.formula, "xyz"); });
}

std::uint32_t highest_of(const std::vector<std::uint32_t>& indices) {
    // In columns, which the compiler makes vector lanes of.
    std::array<std::uint32_t, 32> highest{};
    std::size_t at = 0;
    for (; at + highest.size() <= indices.size(); at += highest.size()) {
        for (std::size_t column = 0; column < highest.size(); ++column)
            highest[column] = std::max(highest[column], indices[at + column]);
    }
    for (; at < indices.size(); ++at) highest[0] = std::max(highest[0], indices[at]);
    return std::ranges::max(highest);
}

void check_primitive(const Scene& scene, const Primitive& primitive) {
    const std::size_t vertices = primitive.positions.size();
    if (std::max(vertices, element_count(primitive)) > limits::primitive_size) {
        fail("more than {} vertices or elements", limits::primitive_size);
    }
    if (const auto corners = static_cast<std::size_t>(primitive.topology); primitive.indices.size() % corners != 0) {
        fail("{} indices are not a multiple of {}", primitive.indices.size(), corners);
    }
    if (!primitive.indices.empty()) check_index("vertex", highest_of(primitive.indices), vertices);
    check_optional_index("material", primitive.material, scene.materials.size());
    check_lengths(primitive, vertices);
    check_each("property", primitive.properties, [&](const ScalarProperty& property) {
        const std::size_t count = property.is_per_element ? element_count(primitive) : vertices;
        if (property.values.size() != count) fail("{} values in place of {}", property.values.size(), count);
    });
    if (primitive.exact.index() != 0 && primitive.topology != Topology::triangles)
        fail("only triangles can stand for an exact shape");
    std::visit([](const auto& shape) { check_exact(shape); }, primitive.exact);
    check_each("morph target", primitive.morph_targets,
               [&](const MorphTarget& target) { check_lengths(target, vertices); });
    if (const std::size_t count = primitive.influences.size(); count != 0 && (vertices == 0 || count % vertices != 0)) {
        fail("{} joint influences for {} vertices", count, vertices);
    }
}

/// How many joints the skin of a node that draws it must have.
std::uint64_t joints_needed(const Mesh& mesh) {
    std::uint64_t joints = 0;
    for (const Primitive& primitive : mesh.primitives) {
        for (const auto [joint, weight] : primitive.influences) {
            // Exporters pad unused influences with any joint at all.
            if (weight > 0) joints = std::max(joints, std::uint64_t{joint} + 1);
        }
    }
    return joints;
}

void check_skin(const Scene& scene, const Skin& skin) {
    if (skin.joints.empty()) fail("no joints");
    for (const int joint : skin.joints) check_index("node", joint, scene.nodes.size());
    if (skin.joint_from_mesh.size() != skin.joints.size()) {
        fail("{} inverse bind matrices for {} joints", skin.joint_from_mesh.size(), skin.joints.size());
    }
    check_finite("an inverse bind matrix", skin.joint_from_mesh);
}

void check_light(const Light& light) {
    check_finite("the colour or intensity", light.color, light.intensity);
    check_finite("the range or cone", light.range, light.inner_angle, light.outer_angle);
    check_finite("the size", light.radius, light.angle, light.size);
}

void check_projection(const Perspective& lens) { check_finite("the field of view", lens.fov); }
void check_projection(const Orthographic& lens) { check_finite("the height", lens.height); }
void check_projection(const Intrinsics& lens) { check_finite("the calibration", lens.fx, lens.fy, lens.cx, lens.cy); }

void check_camera(const NamedProjection& camera) {
    std::visit([](const auto& lens) { check_projection(lens); }, camera.projection);
}

void check_node(const Scene& scene, const Node& node) {
    check_optional_index("parent", node.parent, scene.nodes.size());
    check_optional_index("mesh", node.mesh, scene.meshes.size());
    check_optional_index("skin", node.skin, scene.skins.size());
    check_optional_index("light", node.light, scene.lights.size());
    check_optional_index("camera", node.camera, scene.cameras.size());
    check_finite("the transform", node.translation, node.rotation, node.scale, node.matrix);
    check_finite("an instance's transform", node.instances);
    check_finite("a morph weight", node.morph_weights);
}

/// Checks that each skin has the joints that its mesh names, and that instancing does not make too many elements.
void check_placed_meshes(const Scene& scene) {
    std::vector<std::uint64_t> needs(scene.meshes.size());
    std::ranges::transform(scene.meshes, needs.begin(), joints_needed);
    check_each("node", scene.nodes, [&](const Node& node) {
        if (node.mesh == none || node.skin == none) return;
        const std::size_t joints = scene.skins[node.skin].joints.size();
        if (needs[node.mesh] > joints)
            fail("its mesh uses joint {}, but its skin has {}", needs[node.mesh] - 1, joints);
    });
    if (drawn_counts(scene).elements() > limits::scene_elements)
        fail("the scene has more than {} triangles, lines and points after instancing", limits::scene_elements);
}

void check_channel(const Scene& scene, const AnimationChannel& channel) {
    check_index("node", channel.node, scene.nodes.size());
    if (channel.times.empty()) fail("no keys");
    check_finite("a key", channel.times, channel.values);
    if (!std::ranges::is_sorted(channel.times)) fail("the times of the keys are not in order");

    const std::size_t values = channel.times.size() * values_per_key(channel.interpolation);
    std::size_t components = channel.property == AnimatedProperty::rotation ? 4 : 3;
    if (channel.property == AnimatedProperty::morph_weights) components = channel.values.size() / values;
    if (channel.values.size() != values * components) {
        fail("{} numbers do not make {} values", channel.values.size(), values);
    }
}

template <class Chosen>
void check_scene(const Scene& scene, bool with_materials, const Chosen& is_chosen, bool with_animations) {
    if (with_materials)
        check_each("material", scene.materials, [&](const Material& material) { check_material(scene, material); });
    check_each("mesh", scene.meshes, [&](const Mesh& mesh) {
        if (!is_chosen(static_cast<int>(&mesh - scene.meshes.data()))) return;
        check_each("primitive", mesh.primitives, [&](const Primitive& part) { check_primitive(scene, part); });
    });
    check_each("skin", scene.skins, [&](const Skin& skin) { check_skin(scene, skin); });
    check_each("light", scene.lights, check_light);
    check_each("camera", scene.cameras, check_camera);
    check_each("node", scene.nodes, [&](const Node& node) { check_node(scene, node); });
    parents_first(scene.nodes);  // Fails on a cycle.
    check_placed_meshes(scene);
    if (!with_animations) return;
    check_each("animation", scene.animations, [&](const Animation& animation) {
        check_each("channel", animation.channels, [&](const AnimationChannel& part) { check_channel(scene, part); });
    });
}

}  // namespace

void validate(const Scene& scene) {
    check_scene(scene, true, [](int /*mesh*/) { return true; }, true);
}

void validate(const Scene& scene, const SceneChanges& changes) {
    const std::set<int> meshes(changes.meshes.begin(), changes.meshes.end());
    check_scene(
        scene, changes.materials || !changes.images.empty(), [&](int mesh) { return meshes.contains(mesh); },
        changes.animations);
}

}  // namespace tondo
