#include "render/cameras.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "render/framing.hpp"
#include "render/views.hpp"
#include "render/words.hpp"

namespace tondo {
namespace {

/// The nodes that `choice` names: all, or the first with that name of its own or of its camera, or that index.
std::vector<int> find_cameras(const Scene& scene, const std::string& choice) {
    std::vector<int> nodes = camera_nodes(scene);
    if (nodes.empty()) fail<UsageError>("--camera {}: the scene has no camera", choice);
    if (choice == "all") return nodes;

    std::vector<std::string_view> names;
    for (const int index : nodes) {
        const Node& node = scene.nodes[index];
        for (const std::string* const name : {&node.name, &scene.cameras[node.camera].name}) {
            if (*name == choice) return {index};
            if (!name->empty() && (names.empty() || names.back() != *name)) names.emplace_back(*name);
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        if (choice == std::to_string(index)) return {nodes[index]};
    }
    const bool is_number = choice.find_first_not_of("-0123456789") == std::string::npos;
    if (!is_number && !names.empty()) fail<UsageError>("--camera: {}", unknown_word("camera", choice, names));
    fail<UsageError>("--camera {}: the scene's cameras are numbered 0 to {}", choice, nodes.size() - 1);
}

std::vector<Camera> scene_cameras(const Scene& scene, const Moments& moments, const Options& options) {
    std::vector<Camera> cameras;
    for (const int node : find_cameras(scene, options.camera)) {
        const Projection& own = scene.cameras[scene.nodes[node].camera].projection;
        Camera& camera =
            cameras.emplace_back(moments.middle().world_from_node[node], chosen_projection(options).value_or(own));
        for (const Pose& pose : moments.poses) camera.motion.push_back(pose.world_from_node[node]);
        if (std::ranges::count(camera.motion, camera.world_from_camera) == std::ssize(camera.motion))
            camera.motion.clear();
    }
    return cameras;
}

}  // namespace

std::vector<Camera> choose_cameras(const Scene& scene, const Moments& moments, const Extent& extent,
                                   const Options& options) {
    if (!options.views.empty()) return read_views(options).cameras;
    if (!options.camera.empty()) return scene_cameras(scene, moments, options);
    return frame_scene(extent, options);
}

std::optional<Projection> chosen_projection(const Options& options) {
    if (options.fov) return Perspective{*options.fov};
    if (options.ortho) return Orthographic{*options.ortho};
    return options.intrinsics;
}

Vec3d chosen_up(const Options& options) { return options.up.value_or(direction_of(options.world_up)); }

std::vector<int> camera_nodes(const Scene& scene) {
    std::vector<int> nodes;
    for (int index = 0; index < std::ssize(scene.nodes); ++index) {
        if (scene.nodes[index].camera != none) nodes.push_back(index);
    }
    std::ranges::stable_sort(nodes, {}, [&](int index) { return scene.nodes[index].camera; });
    return nodes;
}

}  // namespace tondo
