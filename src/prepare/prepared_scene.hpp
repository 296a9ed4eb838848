#pragma once

// What every mode needs of a scene at one moment.

#include "prepare/environment.hpp"
#include "prepare/geometry.hpp"
#include "prepare/lights.hpp"
#include "prepare/materials.hpp"
#include "prepare/shutter.hpp"
#include "tondo/edit.hpp"

namespace tondo {

/// A draw at one of the `Moments`. Its elements are in the same order at each.
struct DrawKey {
    const Geometry* geometry;
    Transform world_from_mesh;
    bool operator==(const DrawKey&) const = default;
};

/// One geometry at one place.
struct Draw {
    const Geometry* geometry = nullptr;
    const MaterialData* material = nullptr;
    Transform world_from_mesh;
    std::vector<DrawKey> motion;  ///< Empty if it stands still.
    double mesh_unit = 1;         ///< The length in the world of the unit that the mesh was modelled in.
    std::uint32_t object = 0;     ///< Its value in the id pass.
    /// Every element of the scene has a number, from 1. The draw's are consecutive.
    std::int32_t first_element = 0;
    AlphaMode alpha_mode = AlphaMode::opaque;  ///< Also `opaque` if its alpha turns out to be 1 everywhere.
    bool is_double_sided = false;
    bool is_mirrored = false;
    bool is_lit = true;
    bool is_clear = false;  ///< It is thin glass that lets most light through, and so casts no raster shadow.

    /// The largest `dot(direction, vertex - origin)` in the world, or `floor` if that is larger.
    double reach(const Vec3d& direction, const Vec3d& origin, double floor = -Bounds::infinity) const;
};

/// One of a draw's groups of clusters: a piece of work of bounded size.
struct DrawGroup {
    int draw;
    int group;
};

class PreparedScene {
public:
    /// `scene` has been validated, and is not referred to afterwards. `poses` are those of `Moments`, or just one.
    PreparedScene(const Scene& scene, std::span<const Pose> poses, const Options& options);

    /// `original`, which must outlive it, with its light baked in. Each draw for which there is one of `lit_draws`
    /// shows that instead, and takes no further light.
    PreparedScene(const PreparedScene& original, std::span<const std::optional<Primitive>> lit_draws,
                  const Transform& world_from_lit);

    /// Poses the scene anew. The environment is kept, as are the textures and rigid meshes that have not changed.
    void update(const Scene& scene, std::span<const Pose> poses, const Options& options, const SceneChanges& changes);
    /// Until the next `update`, which makes another.
    void forget_environment() { environment_.reset(); }
    bool has_own_light() const { return has_own_light_; }

    std::span<const Draw> draws() const { return draws_; }
    std::span<const DrawGroup> groups() const { return groups_; }
    int draw_of(std::int32_t element) const { return draw_of_cluster_[element / Cluster::size]; }
    std::span<const PlacedLight> lights() const { return lights_; }
    /// The area lights, as rectangles that shine. They are no part of `draws`.
    std::span<const Draw> lamps() const { return lamps_.draws; }
    /// Of all the materials that are drawn.
    Features features() const { return features_; }
    const Environment& environment() const { return *environment_; }
    const std::map<std::uint32_t, std::string>& object_names() const { return object_names_; }

    /// Exact; empty if nothing is drawn.
    const Bounds& bounds() const { return bounds_; }
    /// The largest `dot(direction, vertex - origin)`.
    double reach(const Vec3d& direction, const Vec3d& origin) const;

private:
    /// The primitives of a mesh, or of a node that deforms one, at one moment.
    struct PreparedMesh {
        Transform mesh_from_frame;
        std::vector<std::unique_ptr<Geometry>> geometries;
        std::vector<Transform> placements;  ///< One a geometry, if it is deformed; they stand in for the node's.
    };
    /// One for each moment, or else one for all.
    using MeshKeys = std::vector<PreparedMesh>;
    struct Lamps {
        std::unique_ptr<Geometry> square;
        std::vector<MaterialData> materials;
        std::vector<Draw> draws;
    };

    static MeshKeys prepare_mesh(const Scene& scene, std::span<const Pose> poses, int node);
    void add_draws(const Scene& scene, std::span<const Pose> poses, std::span<const MeshKeys* const> mesh_of_node);
    void add_lamps();
    /// `jobs` run beside those that prepare the meshes.
    void pose_with(std::vector<Materials::Job> jobs, const Scene& scene, std::span<const Pose> poses,
                   const Options& options);
    Draw make_draw(const Scene& scene, const Geometry& geometry, int material_index) const;
    void add(Draw draw);

    Materials materials_;
    std::shared_ptr<const Environment> environment_;
    bool has_own_light_ = false;
    std::map<int, MeshKeys> rigid_meshes_;     ///< By mesh.
    std::map<int, MeshKeys> deformed_meshes_;  ///< By node.
    std::vector<Draw> draws_;
    std::vector<DrawGroup> groups_;
    std::vector<int> draw_of_cluster_;
    std::vector<PlacedLight> lights_;
    std::map<std::uint32_t, std::string> object_names_;
    Lamps lamps_;
    Features features_;
    Bounds bounds_;
};

}  // namespace tondo
