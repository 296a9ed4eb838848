#pragma once

#include "prepare/prepared_scene.hpp"
#include "shading/shadow.hpp"

namespace tondo {

/// The depths that a directional light sees. It is fitted to the scene, not to a view, so one serves every view.
class ShadowMap {
public:
    ShadowMap(const PreparedScene& scene, const Vec3d& to_light, int side);

    ShadowData in(const ShadingSpace& space) const;

private:
    View view_;
    Image<float> depths_;
};

}  // namespace tondo
