#pragma once

#include "tondo/progress.hpp"
#include "tondo/stats.hpp"
#include "trace/radiosity/patch_mesh.hpp"

namespace tondo {

/// Refines the mesh where the light changes, and returns the radiance that a white surface would have on the front and
/// on the back of each node. If `monitor` ends it, the light is that found so far.
std::vector<Vec3f> solve_radiosity(const TracedScene& scene, PatchMesh& mesh, const Options& options, Stats& stats,
                                   const ProgressMonitor& monitor);

}  // namespace tondo
