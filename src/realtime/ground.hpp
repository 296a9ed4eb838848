#pragma once

// A floor under the scene that shows nothing but the shadow on it. The shadow is the same from every side, so it is
// drawn once, and serves every view in every mode.

#include "prepare/prepared_scene.hpp"

namespace tondo {

class Ground {
public:
    /// It lies under `bounds`, which are not empty.
    Ground(const Bounds& bounds, Axis up);

    /// The largest `dot(direction, point - origin)` of the part that the camera is to keep in the picture.
    double reach(const Vec3d& direction, const Vec3d& origin) const;

    /// The ground as one view sees it.
    class Seen {
    public:
        Seen(const Ground& ground, const View& view);

        /// The share of the light that the scene takes from the floor there. It fades to 0 before the picture's border.
        /// `pixel` is counted from the centre pixel.
        Floats shadow_at(const Vec2<Floats>& pixel) const;

    private:
        const Image<float>& shadow_;
        Size size_;
        Affine origin_, direction_;  ///< Of a pixel's ray in the ground's frame, from its x, its y and 1.
    };

    /// The shadow is drawn at the first call, so `scene` must be the same at each.
    Seen seen(const PreparedScene& scene, const View& view);

private:
    void draw_shadow(const PreparedScene& scene);

    /// The floor is the square from -1 to 1 at z = 0, and the scene stands above it.
    Transform world_from_ground_;
    Vec2d footprint_;  ///< Half the sides of the scene's bounds, in that frame.
    double height_;
    Image<float> shadow_;
};

}  // namespace tondo
