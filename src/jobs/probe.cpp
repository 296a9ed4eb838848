#include "tondo/probe.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "prepare/object_ids.hpp"
#include "render/shaders/inputs.hpp"
#include "render/staging.hpp"
#include "render/timeline.hpp"
#include "render/words.hpp"
#include "scene/deform.hpp"
#include "scene/validate.hpp"
#include "tondo/renderer.hpp"

namespace tondo {
namespace {

Matrix4 rows_of(const gl::Matrix& columns) {
    Matrix4 rows{};
    for (std::size_t entry = 0; entry < columns.size(); ++entry) rows[entry % 4][entry / 4] = columns[entry] + 0.0;
    return rows;
}

std::array<double, 4> times(const Matrix4& matrix, const std::array<double, 4>& point) {
    std::array<double, 4> result{};
    for (std::size_t entry = 0; entry < 16; ++entry)
        result[entry / 4] += matrix[entry / 4][entry % 4] * point[entry % 4];
    return result;
}

int node_called(const Scene& scene, const std::string& object) {
    const ObjectIds ids = assign_object_ids(scene);
    std::vector<std::string_view> names;
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        if (scene.nodes[node].name == object && scene.nodes[node].mesh != none) return node;
        if (!scene.nodes[node].name.empty()) names.emplace_back(scene.nodes[node].name);
    }
    for (int node = 0; node < std::ssize(scene.nodes); ++node) {
        const bool has_id = scene.nodes[node].mesh != none && std::to_string(ids.of_node[node]) == object;
        if (has_id || scene.nodes[node].name == object) return node;
    }
    if (names.empty()) fail<UsageError>("--object: there is no object '{}'", object);
    fail<UsageError>("--object: {}", unknown_word("object", object, names));
}

/// On which side of an edge the ray, which is at x = y = 0, passes. The result for the reverse edge is exactly the
/// opposite, and `is_left` settles a tie as if the ray were moved a little.
struct EdgeTest {
    double area;
    bool is_left;

    EdgeTest(const Vec3d& from, const Vec3d& to) {
        const bool is_reversed = std::pair(to.x, to.y) < std::pair(from.x, from.y);
        const Vec3d& a = is_reversed ? to : from;
        const Vec3d& b = is_reversed ? from : to;
        area = std::fma(a.x, b.y, -(a.y * b.x));
        is_left = (area != 0 ? area > 0 : a.y >= b.y) != is_reversed;
        if (is_reversed) area = -area;
    }
};

/// `ray_from_mesh` puts the ray along +Z, with the depth as z.
void add_hits(const Primitive& primitive, const Transform& world_from_mesh, const Transform& ray_from_mesh,
              const ProbeHit& common, std::vector<ProbeHit>& hits) {
    const auto position = [&](std::size_t vertex) { return convert<double>(primitive.positions[vertex]); };
    std::vector<Vec3d> seen(primitive.positions.size());
    for (std::size_t vertex = 0; vertex < seen.size(); ++vertex) seen[vertex] = ray_from_mesh.point(position(vertex));
    for (std::size_t first = 0; first < primitive.indices.size(); first += 3) {
        const std::uint32_t a = primitive.indices[first];
        const std::uint32_t b = primitive.indices[first + 1];
        const std::uint32_t c = primitive.indices[first + 2];
        const Vec3<EdgeTest> sides{{seen[b], seen[c]}, {seen[c], seen[a]}, {seen[a], seen[b]}};
        if (sides.x.is_left != sides.y.is_left || sides.y.is_left != sides.z.is_left) continue;
        const Vec3d areas{sides.x.area, sides.y.area, sides.z.area};
        const Vec3d weights = areas / (areas.x + areas.y + areas.z);
        const double depth = dot(weights, {seen[a].z, seen[b].z, seen[c].z});
        if (!(depth > 0)) continue;
        ProbeHit& hit = hits.emplace_back(common);
        hit.depth = depth;
        hit.barycentrics = weights;
        hit.triangle = static_cast<int>(first / 3);
        hit.normal = normalize(
            world_from_mesh.for_normals().vector(cross(position(b) - position(a), position(c) - position(a))));
    }
}

}  // namespace

Probe::Probe(Scene scene, const Options& options, const std::optional<Camera>& camera)
    : size_(options.size), time_(start_time(options)) {
    camera_ = camera ? *camera : Renderer(scene, options).cameras().front();
    if (camera) {
        validate(options);
        validate(scene);
    }
    scene_ = stage(std::move(scene), options);
}

PointProbe Probe::follow(const Vec3d& point, const std::string& object) const {
    const Pose pose = pose_scene(scene_, time_);
    const ShaderCamera lens(camera_, size_, posed_bounds(scene_, pose));
    PointProbe probe{.steps = {{"object", {point.x, point.y, point.z}}}, .near = lens.near, .far = lens.far};
    std::array<double, 4> now{point.x, point.y, point.z, 1};
    const auto step = [&](const std::string& space, const gl::Matrix& matrix, int coordinates = 3) {
        now = times(rows_of(matrix), now);
        probe.steps.push_back({space, {now.begin(), now.begin() + coordinates}, rows_of(matrix)});
    };
    step("world", gl::matrix_of(object.empty() ? Transform() : pose.world_from_node[node_called(scene_, object)]));
    step("view", gl::matrix_of(lens.world_from_camera.inverse()));
    const bool is_ahead = now[2] < 0;
    step("clip", lens.projection, 4);
    now = {now[0] / now[3], now[1] / now[3], now[2] / now[3], 1};
    probe.steps.push_back({"ndc", {now.begin(), now.begin() + 3}});
    probe.is_in_picture = is_ahead && std::abs(now[0]) <= 1 && std::abs(now[1]) <= 1;
    const Vec3d half{size_.width / 2.0, size_.height / 2.0, 0.5};
    step("screen", gl::matrix_of({{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, half}));
    step("raster", gl::matrix_of({.y = {0, -1, 0}, .origin = {-0.5, size_.height - 0.5, 0}}), 2);
    return probe;
}

PixelProbe Probe::look_through(const Vec2d& pixel) const {
    const View view(camera_, size_, {});
    const Vec2d at = pixel - convert<double>(view.center_pixel());
    const Transform shear =
        view.is_orthographic ? Transform::translation({-at.x, -at.y, 0}) : Transform{.z = {-at.x, -at.y, 1}};
    const Transform ray_from_eye = shear * view.projection;
    const Vec3d per_depth = ray_from_eye.inverse().z;
    PixelProbe probe{pixel, view.space.origin + ray_from_eye.inverse().origin, normalize(per_depth)};

    const Pose pose = pose_scene(scene_, time_);
    const ObjectIds ids = assign_object_ids(scene_);
    const std::vector<Transform> in_place(1);
    for (int index = 0; index < std::ssize(scene_.nodes); ++index) {
        const Node& node = scene_.nodes[index];
        if (node.mesh == none) continue;
        ProbeHit common{.id = ids.of_node[index], .object = ids.names.at(ids.of_node[index])};
        for (const Primitive& primitive : scene_.meshes[node.mesh].primitives) {
            const auto [posed, world_from_node] = deform(scene_, pose, index, primitive);
            common.material = primitive.material == none ? "" : scene_.materials[primitive.material].name;
            common.is_culled = primitive.material != none && !scene_.materials[primitive.material].double_sided;
            common.instance = 0;
            for (const Transform& instance : node.instances.empty() ? in_place : node.instances) {
                const Transform world_from_mesh = world_from_node * instance;
                if (primitive.topology == Topology::triangles)
                    add_hits(posed, world_from_mesh, ray_from_eye * view.space.from(world_from_mesh), common,
                             probe.hits);
                ++common.instance;
            }
            ++common.primitive;
        }
    }
    for (ProbeHit& hit : probe.hits) {
        hit.distance = hit.depth * length(per_depth);
        hit.position = probe.origin + per_depth * hit.depth;
        hit.is_front = dot(hit.normal, per_depth) < 0;
        hit.is_culled &= !hit.is_front;
    }
    std::ranges::stable_sort(probe.hits, {}, &ProbeHit::depth);
    return probe;
}

}  // namespace tondo
