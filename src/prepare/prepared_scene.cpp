#include "prepare/prepared_scene.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "prepare/object_ids.hpp"
#include "scene/deform.hpp"

namespace tondo {
namespace {

std::vector<int> used_materials(const Scene& scene) {
    std::vector<bool> is_placed(scene.meshes.size());
    std::vector<int> materials;
    for (const Node& node : scene.nodes) {
        if (node.mesh == none || is_placed[node.mesh]) continue;
        is_placed[node.mesh] = true;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) materials.push_back(primitive.material);
    }
    return materials;
}

bool deforms_its_mesh(const Scene& scene, const Pose& pose, int node) {
    return std::ranges::any_of(scene.meshes[scene.nodes[node].mesh].primitives,
                               [&](const Primitive& primitive) { return is_deformed(scene, pose, node, primitive); });
}

}  // namespace

double Draw::reach(const Vec3d& direction, const Vec3d& origin, double floor) const {
    const Vec3d in_mesh{dot(direction, world_from_mesh.x), dot(direction, world_from_mesh.y),
                        dot(direction, world_from_mesh.z)};
    const double offset = dot(direction, world_from_mesh.origin - origin);
    const double scale = length(in_mesh);
    if (scale == 0) return std::max(floor, offset);
    // Positions are within the unit cube, so none reaches as far as 2.
    const auto mesh_floor = static_cast<float>(std::clamp((floor - offset) / scale, -2.0, 2.0));
    const float farthest = geometry->reach(convert<float>(in_mesh / scale), mesh_floor);
    return farthest > mesh_floor ? offset + farthest * scale : floor;
}

PreparedScene::PreparedScene(const Scene& scene, const Pose& pose, const Options& options)
    : materials_(scene, used_materials(scene)), lights_(place_lights(scene, pose, options)) {
    std::vector<Materials::Job> jobs = materials_.decoding_jobs(scene);
    const bool has_own_light = std::ranges::any_of(lights_, &PlacedLight::is_own);
    jobs.push_back({1e7, [&] { environment_ = std::make_unique<Environment>(options, has_own_light); }});

    std::vector<int> mesh_of_node(scene.nodes.size(), none);
    std::vector<int> rigid_mesh(scene.meshes.size(), none);
    for (int node = 0; std::cmp_less(node, scene.nodes.size()); ++node) {
        const int mesh = scene.nodes[node].mesh;
        if (mesh == none) continue;
        int& prepared = deforms_its_mesh(scene, pose, node) ? mesh_of_node[node] : rigid_mesh[mesh];
        if (prepared == none) {
            prepared = static_cast<int>(meshes_.size());
            meshes_.emplace_back();
            double cost = 0;
            for (const Primitive& primitive : scene.meshes[mesh].primitives)
                cost += 20.0 * static_cast<double>(primitive.indices.size());
            jobs.push_back({cost, [&, node, prepared] { meshes_[prepared] = prepare_mesh(scene, pose, node); }});
        }
        mesh_of_node[node] = prepared;
    }
    std::ranges::stable_sort(jobs, std::greater(), &Materials::Job::cost);
    parallel_for(jobs.size(), [&](std::size_t job) { jobs[job].run(); });

    add_draws(scene, pose, mesh_of_node);
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d direction = direction_of(static_cast<Axis>(axis));
        bounds_.low[axis] = -reach(-direction, {});
        bounds_.high[axis] = reach(direction, {});
    }
}

PreparedScene::PreparedMesh PreparedScene::prepare_mesh(const Scene& scene, const Pose& pose, int node) {
    std::span<const Primitive> primitives = scene.meshes[scene.nodes[node].mesh].primitives;
    PreparedMesh mesh;
    std::vector<Primitive> deformed;
    if (deforms_its_mesh(scene, pose, node)) {
        for (const Primitive& primitive : primitives) {
            auto [posed, world_from_mesh] = deform(scene, pose, node, primitive);
            deformed.push_back(std::move(posed));
            mesh.placements.push_back(world_from_mesh);
        }
        primitives = deformed;
    }
    const MeshFrame frame = MeshFrame::around(primitives);
    mesh.mesh_from_frame = frame.inverse();
    mesh.geometries.resize(primitives.size());
    parallel_for(primitives.size(), [&](std::size_t index) {
        const Material& material = material_of(scene, primitives[index].material);
        const bool has_normal_map = material.normal_texture && material.workflow != Workflow::unlit;
        mesh.geometries[index] = std::make_unique<Geometry>(primitives[index], frame,
                                                            has_normal_map ? material.normal_texture.uv_set : none);
    });
    return mesh;
}

void PreparedScene::add_draws(const Scene& scene, const Pose& pose, std::span<const int> mesh_of_node) {
    ObjectIds objects = assign_object_ids(scene);
    object_names_ = std::move(objects.names);
    draw_of_cluster_ = {none};
    const std::vector<Transform> in_place(1);
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) continue;
        const PreparedMesh& mesh = meshes_[mesh_of_node[index]];
        for (std::size_t part = 0; part < mesh.geometries.size(); ++part) {
            Draw draw = make_draw(scene, *mesh.geometries[part], scene.meshes[node.mesh].primitives[part].material);
            draw.object = objects.of_node[index];
            const Transform& world_from_node =
                mesh.placements.empty() ? pose.world_from_node[index] : mesh.placements[part];
            for (const Transform& instance : node.instances.empty() ? in_place : node.instances) {
                draw.world_from_mesh = world_from_node * instance * mesh.mesh_from_frame;
                add(draw);
            }
        }
    }
}

Draw PreparedScene::make_draw(const Scene& scene, const Geometry& geometry, int material_index) const {
    const Material& material = material_of(scene, material_index);
    const bool is_solid = materials_.is_opaque(material_index) && !geometry.has_vertex_alpha() &&
                          (material.alpha_mode != AlphaMode::mask || material.alpha_cutoff <= 1);
    const bool has_normals = geometry.topology() == Topology::triangles || geometry.mesh().layout.has_normals;
    return {.geometry = &geometry,
            .material = &materials_.data(material_index),
            .alpha_mode = is_solid ? AlphaMode::opaque : material.alpha_mode,
            .is_double_sided = material.double_sided,
            .is_lit = has_normals && material.workflow != Workflow::unlit};
}

void PreparedScene::add(Draw draw) {
    const Transform& place = draw.world_from_mesh;
    const double size = length(place.x) + length(place.y) + length(place.z);
    if (!std::isfinite(size + length(place.origin))) fail("a node's transform is too large to work with");
    // A scale of zero is how animations hide things.
    if (size == 0 || draw.geometry->element_count() == 0) return;

    const std::size_t clusters = draw_of_cluster_.size() + draw.geometry->clusters().size();
    if (clusters * Cluster::size > limits::scene_elements) {
        fail("the scene has more than {} triangles, lines and points", limits::scene_elements);
    }
    draw.is_mirrored = (Transform::scaling(1 / size) * place).determinant() < 0;
    draw.first_element = static_cast<std::int32_t>(draw_of_cluster_.size() * Cluster::size);
    const auto index = static_cast<int>(draws_.size());
    draw_of_cluster_.resize(clusters, index);
    for (int group = 0; std::cmp_less(group, draw.geometry->groups().size()); ++group)
        groups_.push_back({index, group});
    draws_.push_back(draw);
}

double PreparedScene::reach(const Vec3d& direction, const Vec3d& origin) const {
    double farthest = -Bounds::infinity;
    for (const Draw& draw : draws_) farthest = draw.reach(direction, origin, farthest);
    return farthest;
}

}  // namespace tondo
