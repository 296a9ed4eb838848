#include "prepare/prepared_scene.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "prepare/material_factors.hpp"
#include "prepare/object_ids.hpp"
#include "prepare/spatial_order.hpp"
#include "scene/deform.hpp"
#include "scene/shapes.hpp"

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

bool deforms_its_mesh(const Scene& scene, std::span<const Pose> poses, int node) {
    for (const Pose& pose : poses) {
        for (const Primitive& primitive : scene.meshes[scene.nodes[node].mesh].primitives) {
            if (is_deformed(scene, pose, node, primitive)) return true;
        }
    }
    return false;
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

PreparedScene::PreparedScene(const Scene& scene, std::span<const Pose> poses, const Options& options)
    : materials_(scene, used_materials(scene)) {
    pose_with(materials_.decoding_jobs(scene), scene, poses, options);
}

PreparedScene::PreparedScene(const PreparedScene& original, std::span<const std::optional<Primitive>> lit_draws,
                             const Transform& world_from_lit)
    : materials_({}, {}),
      environment_(original.environment_),
      draw_of_cluster_{none},
      lights_(original.lights_),
      bounds_(original.bounds_) {
    // One frame for all keeps them watertight.
    MeshFrame frame;
    double extent = 0;
    for (const std::optional<Primitive>& lit : lit_draws) {
        const Bounds bounds = lit ? finite_bounds(lit->positions) : Bounds();
        if (!bounds.empty()) extent = std::max({extent, length(bounds.low), length(bounds.high)});
    }
    if (extent > 0) frame.scale = std::ldexp(1.0, -std::ilogb(extent) - 1);

    std::vector<std::unique_ptr<Geometry>>& geometries = rigid_meshes_[0].emplace_back().geometries;
    geometries.resize(lit_draws.size());
    parallel_for(lit_draws.size(), [&](std::size_t index) {
        if (const std::optional<Primitive>& lit = lit_draws[index])
            geometries[index] = std::make_unique<Geometry>(*lit, spatial_order(*lit), frame, none);
    });
    for (std::size_t index = 0; index < lit_draws.size(); ++index) {
        Draw draw = original.draws_[index];
        if (geometries[index]) {
            draw.geometry = geometries[index].get();
            draw.world_from_mesh = world_from_lit * frame.inverse();
            draw.is_lit = draw.is_double_sided = false;
        }
        add(std::move(draw));
    }
}

void PreparedScene::update(const Scene& scene, std::span<const Pose> poses, const Options& options,
                           const SceneChanges& changes) {
    for (const int mesh : changes.meshes) rigid_meshes_.erase(mesh);
    const std::vector<int> used = used_materials(scene);
    if (!changes.materials && materials_.has_all(used)) return pose_with({}, scene, poses, options);
    materials_.update(scene, used, changes.images);
    pose_with(materials_.decoding_jobs(scene), scene, poses, options);
}

void PreparedScene::pose_with(std::vector<Materials::Job> jobs, const Scene& scene, std::span<const Pose> poses,
                              const Options& options) {
    lights_ = place_lights(scene, poses[poses.size() / 2], options);
    const bool had_own_light =
        std::exchange(has_own_light_, scene.keeps_studio_out || std::ranges::any_of(lights_, &PlacedLight::is_own));
    if (!environment_ || had_own_light != has_own_light_)
        jobs.push_back({1e7, [&] { environment_ = std::make_unique<Environment>(options, has_own_light_); }});
    features_ = {};
    draws_.clear();
    groups_.clear();
    deformed_meshes_.clear();
    lamps_ = {};
    std::vector<const MeshKeys*> mesh_of_node(scene.nodes.size());
    for (int node = 0; std::cmp_less(node, scene.nodes.size()); ++node) {
        const int mesh = scene.nodes[node].mesh;
        if (mesh == none) continue;
        const auto [entry, is_new] =
            deforms_its_mesh(scene, poses, node) ? deformed_meshes_.try_emplace(node) : rigid_meshes_.try_emplace(mesh);
        mesh_of_node[node] = &entry->second;
        if (!is_new) continue;
        double cost = 0;
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            cost += 20.0 * static_cast<double>(primitive.indices.size());
        jobs.push_back(
            {cost, [&scene, poses, node, &keys = entry->second] { keys = prepare_mesh(scene, poses, node); }});
    }
    std::ranges::stable_sort(jobs, std::greater(), &Materials::Job::cost);
    parallel_for(jobs.size(), [&](std::size_t job) { jobs[job].run(); });

    add_draws(scene, poses, mesh_of_node);
    add_lamps();
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d direction = direction_of(static_cast<Axis>(axis));
        bounds_.low[axis] = -reach(-direction, {});
        bounds_.high[axis] = reach(direction, {});
    }
}

PreparedScene::MeshKeys PreparedScene::prepare_mesh(const Scene& scene, std::span<const Pose> poses, int node) {
    const std::vector<Primitive>& originals = scene.meshes[scene.nodes[node].mesh].primitives;
    const bool is_deformed = deforms_its_mesh(scene, poses, node);
    MeshKeys keys(is_deformed ? poses.size() : 1);
    std::vector<Buffer<std::uint32_t>> orders(originals.size());
    for (std::size_t key = 0; key < keys.size(); ++key) {
        PreparedMesh& mesh = keys[key];
        std::vector<Primitive> deformed;
        for (std::size_t index = 0; index < originals.size() && is_deformed; ++index) {
            auto [posed, world_from_mesh] = deform(scene, poses[key], node, originals[index]);
            deformed.push_back(std::move(posed));
            mesh.placements.push_back(world_from_mesh);
        }
        const std::vector<Primitive>& primitives = is_deformed ? deformed : originals;
        const MeshFrame frame = MeshFrame::around(primitives);
        mesh.mesh_from_frame = frame.inverse();
        mesh.geometries.resize(primitives.size());
        parallel_for(primitives.size(), [&](std::size_t index) {
            if (key == 0) orders[index] = spatial_order(primitives[index]);
            mesh.geometries[index] =
                std::make_unique<Geometry>(primitives[index], orders[index], frame,
                                           tangent_uv_set(material_of(scene, primitives[index].material)));
        });
    }
    return keys;
}

void PreparedScene::add_draws(const Scene& scene, std::span<const Pose> poses,
                              std::span<const MeshKeys* const> mesh_of_node) {
    ObjectIds objects = assign_object_ids(scene);
    object_names_ = std::move(objects.names);
    draw_of_cluster_ = {none};
    const std::vector<Transform> in_place(1);
    const std::size_t middle = poses.size() / 2;
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const Node& node = scene.nodes[index];
        if (node.mesh == none) continue;
        const MeshKeys& meshes = *mesh_of_node[index];
        const auto key_at = [&](std::size_t moment, std::size_t part, const Transform& instance) {
            const PreparedMesh& mesh = meshes[moment % meshes.size()];
            const Transform& world_from_node =
                mesh.placements.empty() ? poses[moment].world_from_node[index] : mesh.placements[part];
            return DrawKey{mesh.geometries[part].get(), world_from_node * instance * mesh.mesh_from_frame};
        };
        for (std::size_t part = 0; part < meshes[0].geometries.size(); ++part) {
            for (const Transform& instance : node.instances.empty() ? in_place : node.instances) {
                const DrawKey key = key_at(middle, part, instance);
                Draw draw = make_draw(scene, *key.geometry, scene.meshes[node.mesh].primitives[part].material);
                draw.object = objects.of_node[index];
                draw.world_from_mesh = key.world_from_mesh;
                draw.mesh_unit = std::cbrt(std::abs((poses[middle].world_from_node[index] * instance).determinant()));
                for (std::size_t moment = 0; moment < poses.size() && middle > 0; ++moment)
                    draw.motion.push_back(key_at(moment, part, instance));
                if (std::ranges::count(draw.motion, key) == std::ssize(draw.motion))
                    draw.motion = std::vector<DrawKey>();
                add(std::move(draw));
            }
        }
    }
}

void PreparedScene::add_lamps() {
    const Primitive square = make_plane({1, 1});
    lamps_.square = std::make_unique<Geometry>(square, spatial_order(square), MeshFrame(), none);
    lamps_.materials.reserve(lights_.size());
    for (const auto& [light, position, backward, up, is_own] : lights_) {
        if (light.type != LightType::area) continue;
        const auto radiance = static_cast<float>(light.intensity / (light.size.x * light.size.y));
        lamps_.materials.push_back(
            {.base_color = {0, 0, 0, 1}, .specular_strength = 0, .emission = light.color * radiance});
        const Transform frame = Transform::look_at({}, -backward, up);
        // The square faces its +Y.
        lamps_.draws.push_back(
            {.geometry = lamps_.square.get(),
             .material = &lamps_.materials.back(),
             .world_from_mesh = {frame.x * light.size.x, -frame.z * light.size.x, frame.y * light.size.y, position}});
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
            .is_lit = has_normals && material.workflow != Workflow::unlit,
            .is_clear = material.thickness <= 0 && material.transmission * luminance(material.base_color.xyz()) > 0.5F};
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
    features_ |= draw.material->features;
    draws_.push_back(std::move(draw));
}

double PreparedScene::reach(const Vec3d& direction, const Vec3d& origin) const {
    double farthest = -Bounds::infinity;
    for (const Draw& draw : draws_) farthest = draw.reach(direction, origin, farthest);
    return farthest;
}

}  // namespace tondo
