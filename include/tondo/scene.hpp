#pragma once

// A scene is plain data, linked by index.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tondo/camera.hpp"
#include "tondo/material.hpp"
#include "tondo/transform.hpp"

namespace tondo {

/// The value is the number of indices that make one element.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

/// Offsets that a weight adds to a primitive's vertices. Each array is empty or has one entry a vertex.
struct MorphTarget {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    std::vector<Vec3f> tangents;
    std::vector<Vec4f> colors;
    std::vector<std::vector<Vec2f>> uv_sets;
};

struct Influence {
    std::uint32_t joint;  ///< Index into `Skin::joints`.
    float weight;
};

/// A number for each vertex or each element, which `Options::color_by` can show.
struct ScalarProperty {
    std::string name;
    std::vector<float> values;
    bool is_per_element = false;
};

/// About the origin.
struct ExactSphere {
    double radius = 1;
};

/// Where a formula in x, y and z changes its sign, within bounds. It is negative inside.
struct ImplicitSurface {
    std::string formula;
    Bounds bounds;
};

/// Elements that share a material. Each vertex array but `positions` may be empty.
struct Primitive {
    Topology topology = Topology::triangles;
    std::vector<std::uint32_t> indices;  ///< Front faces wind counter-clockwise. Required for every topology.
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;   ///< Without them triangles are flat, and points and lines are unlit.
    std::vector<Vec4f> tangents;  ///< w is the sign of the bitangent. Made as MikkTSpace does where they are missing.
    std::vector<Vec4f> colors;    ///< Linear RGBA; multiplies the base colour.
    std::vector<std::vector<Vec2f>> uv_sets;
    std::vector<Influence> influences;  ///< The same number for each vertex, vertex by vertex.
    std::vector<MorphTarget> morph_targets;
    int material = none;  ///< `none` is a default-constructed `Material`.
    std::vector<ScalarProperty> properties;
    /// What the triangles stand for. The ray-traced modes intersect it directly.
    std::variant<std::monostate, ExactSphere, ImplicitSurface> exact;
};

struct Mesh {
    std::string name;
    std::vector<Primitive> primitives;
};

struct Skin {
    std::vector<int> joints;                 ///< Nodes.
    std::vector<Transform> joint_from_mesh;  ///< The inverse bind matrices, one a joint.
};

enum class LightType : std::uint8_t { directional, point, spot, area };

/// Shines down its node's -Z, as in KHR_lights_punctual. The camera does not see it.
struct Light {
    std::string name;
    LightType type = LightType::point;
    Vec3f color{1, 1, 1};
    double intensity = 1;     ///< Lux if directional, else candela; for an area light, along its axis.
    double range = 0;         ///< Where it has faded to nothing, in world units; 0 for nowhere.
    double inner_angle = 0;   ///< Degrees from a spot's axis to where it starts to fade,
    double outer_angle = 45;  ///< and to where it is dark.
    double radius = 0;        ///< Of a point or a spot, in world units. Ray-traced shadows soften with it,
    double angle = 0;         ///< and with the degrees that a directional light is across.
    Vec2d size{1, 1};         ///< The sides of an area light along its node's X and Y, in world units.
};

struct NamedProjection {
    std::string name;
    Projection projection;
};

/// Its parent's frame is reached by `scale`, `rotation`, `translation` and `matrix`, in that order.
struct Node {
    std::string name;
    int parent = none;
    Vec3d translation{0, 0, 0};
    Vec4d rotation{0, 0, 0, 1};  ///< A quaternion: x, y, z, w.
    Vec3d scale{1, 1, 1};
    Transform matrix;

    int mesh = none;
    int skin = none;  ///< The joints alone place a skinned mesh: its own node does not.
    int light = none;
    int camera = none;
    std::vector<float> morph_weights;  ///< Missing ones are 0.
    std::vector<Transform> instances;  ///< If there are any, the mesh stands at each, within the node's frame.
    std::uint32_t id = 0;              ///< Its value in the `id` pass; 0 takes the next free number.
};

enum class AnimatedProperty : std::uint8_t { translation, rotation, scale, morph_weights };
enum class Interpolation : std::uint8_t { step, linear, cubic_spline };

struct AnimationChannel {
    int node = none;
    AnimatedProperty property = AnimatedProperty::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;   ///< Seconds, in order.
    std::vector<float> values;  ///< One value a time; for a cubic spline three: in-tangent, value, out-tangent.
};

struct Animation {
    std::string name;
    std::vector<AnimationChannel> channels;
};

/// Every node is drawn, and a node's parent may stand anywhere in the list.
struct Scene {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<TextureImage> images;
    std::vector<Skin> skins;
    std::vector<Light> lights;
    std::vector<NamedProjection> cameras;
    std::vector<Animation> animations;

    Axis up = Axis::y;
    double unit = 1;                    ///< In metres, if the file states it. Loading scales the scene to metres.
    std::vector<std::string> warnings;  ///< What reading it had to leave out or guess.
    bool keeps_studio_out = false;      ///< As if its own lights lit it, also while none of them shines.
};

}  // namespace tondo
