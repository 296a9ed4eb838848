#pragma once

#include "trace/radiosity/solver.hpp"

namespace tondo {

/// The diffuse light of a scene, which is the same from every view.
class Radiosity {
public:
    /// Solves it. `scene` must outlive it.
    Radiosity(const PreparedScene& scene, const Options& options, Stats& stats, const ProgressMonitor& monitor);

    /// For each draw, its patches with the light in their vertex colours: one copy for each side that can be seen.
    /// There is none for glass, or for what needs no light.
    std::vector<std::optional<Primitive>> lit_draws() const;
    /// From the positions of those.
    Transform world_from_patches() const { return scene_.space().to_world(); }

    /// All the patches in the world, with the radiance that leaves them in their vertex colours.
    Primitive mesh() const;

private:
    const PreparedScene& prepared_;
    TracedScene scene_;
    PatchMesh mesh_{scene_};
    std::vector<Vec3f> light_;
};

}  // namespace tondo
