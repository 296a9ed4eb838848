#pragma once

#include "prepare/view.hpp"
#include "scene/pose.hpp"
#include "shading/light.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// A light in the world.
struct PlacedLight {
    Light light;
    Vec3d position{};
    Vec3d backward{};     ///< A unit vector against the way that it shines.
    Vec3d up{0, 1, 0};    ///< Turns an area light about that.
    bool is_own = false;  ///< It is the scene's, not the options'.

    LightData in(const ShadingSpace& space) const;
};

/// The scene's lights that give any light, and the options' sun.
std::vector<PlacedLight> place_lights(const Scene& scene, const Pose& pose, const Options& options);

}  // namespace tondo
