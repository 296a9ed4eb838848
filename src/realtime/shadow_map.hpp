#pragma once

#include "realtime/depth_picture.hpp"
#include "shading/shadow.hpp"

namespace tondo {

/// The depths that a light sees. They do not depend on a view, so one map serves every view.
class ShadowMap {
public:
    /// `texels` is about how many it may have.
    ShadowMap(const PreparedScene& scene, const PlacedLight& light, std::size_t texels, DepthPainter& painter);

    ShadowData in(const ShadingSpace& space) const;

private:
    void draw_distant(const PreparedScene& scene, const Vec3d& to_light, DepthPainter& painter);
    void draw_faces(const PreparedScene& scene, const PlacedLight& light, double spread, DepthPainter& painter);

    ShadowData data_;  ///< But for what depends on the space.
    ShadingSpace space_;
    Transform map_from_space_;
    double texel_size_ = 0;
    Buffer<float> depths_;
};

}  // namespace tondo
