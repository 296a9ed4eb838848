#pragma once

// Reading and changing a valid scene between frames.

#include "tondo/scene.hpp"
#include "tondo/vacancies.hpp"

namespace tondo {

/// What is new or different in a scene, apart from its nodes, lights and cameras, which are always read afresh.
struct SceneChanges {
    std::vector<int> meshes;
    std::vector<int> images;
    bool materials = false;
    bool animations = false;  ///< Or skins.

    bool empty() const { return meshes.empty() && images.empty() && !materials && !animations; }
};

/// Appends a model under a new node without a parent, which turns it upright. Gives that node's index.
TONDO_API int add_model(Scene& scene, Scene model);
/// The same, but into vacancies where enough of them are side by side. It takes those out of `vacancies`.
TONDO_API int add_model(Scene& scene, Scene model, Vacancies& vacancies);

/// In the default pose.
TONDO_API Transform parent_from_node(const Node& node);
TONDO_API Transform world_from_node(const Scene& scene, int node);

/// Makes `parent_from_node` give `pose`. An animation of the node is carried along with it.
TONDO_API void place_node(Node& node, const Transform& pose);

/// The mean, by area, of the normals of the triangles that name each vertex. Empty for lines and points.
TONDO_API std::vector<Vec3f> vertex_normals(const Primitive& primitive);
/// Replaces the positions with as many others, and whatever was derived from them.
TONDO_API void move_vertices(Primitive& primitive, std::vector<Vec3f> positions);

/// Of all that is drawn, in the default pose or at `time`. Throws `Error` if the scene is not sound.
TONDO_API Bounds bounds_of(const Scene& scene, std::optional<double> time = std::nullopt);

/// Each node's value in the `id` pass, or 0 if it has none.
TONDO_API std::vector<std::uint32_t> object_ids(const Scene& scene);

}  // namespace tondo
