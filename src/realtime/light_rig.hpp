#pragma once

#include "realtime/lighting.hpp"
#include "realtime/shadow_map.hpp"

namespace tondo {

/// The lights that the rasteriser uses for one pose, and their shadow maps.
class LightRig {
public:
    LightRig(const PreparedScene& scene, const Options& options, DepthPainter& painter);

    /// Fills `sources` and `ambient`.
    void light(const View& view, Lighting& lighting) const;

private:
    std::vector<PlacedLight> lights_;
    bool is_anti_aliased_;
    std::map<std::size_t, ShadowMap> shadow_maps_;  ///< By light.
    Vec3f ambient_{};
};

constexpr bool is_classic(Shading look) {
    return look == Shading::phong || look == Shading::gouraud || look == Shading::toon;
}

}  // namespace tondo
