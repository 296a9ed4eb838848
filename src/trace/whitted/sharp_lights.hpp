#pragma once

// Stands a few lights of no size in for all the light of a scene, so that each can be asked at every point.

#include "prepare/sky_table.hpp"
#include "trace/traced_scene.hpp"

namespace tondo {

struct SharpLights {
    /// Directional, point and spot lights, which no ray can hit.
    std::vector<LightData> lamps;
    /// One for each patch of emissive triangles, area lights among them.
    std::vector<LightData> panels;
    /// The environment, as directions and then irradiances in rows of four; empty if it is dark.
    std::vector<std::array<Vec4f, 2>> beams;

    SharpLights(const PreparedScene& prepared, const TracedScene& scene);
};

}  // namespace tondo
