#pragma once

// The faces of a cube map (OpenGL 3.3, section 3.8.10).

#include "math/vectors.hpp"

namespace tondo::gl {

inline constexpr int cube_faces = 6;

/// The face that a direction points at.
template <Lane Float>
class CubeFace {
public:
    TONDO_KERNEL explicit CubeFace(const Vec3<Float>& direction)
        : is_z_(abs(direction.z) >= max(abs(direction.x), abs(direction.y))),
          is_y_(!is_z_ && abs(direction.y) >= abs(direction.x)),
          sign_(copysign(Float(1), major(direction))) {}

    TONDO_KERNEL IntOf<Float> index() const {
        return to_int(select(is_z_, Float(4.5F), select(is_y_, Float(2.5F), Float(0.5F))) - sign_ * 0.5F);
    }

    /// A vector's parts along the face's u and v, and out of it.
    TONDO_KERNEL Vec3<Float> in_frame(const Vec3<Float>& v) const {
        return {select(is_z_, v.x * sign_, select(is_y_, v.x, -v.z * sign_)), select(is_y_, v.z * sign_, -v.y),
                major(v) * sign_};
    }

    TONDO_KERNEL Vec2<Float> uv(const Vec3<Float>& direction) const {
        const Vec3<Float> local = in_frame(direction);
        return Vec2<Float>{local.x, local.y} * (0.5F / local.z) + Float(0.5F);
    }

    /// How `uv` changes when the direction changes by `step`.
    TONDO_KERNEL Vec2<Float> uv_step(const Vec3<Float>& direction, const Vec3<Float>& step) const {
        const Vec3<Float> local = in_frame(direction);
        const Vec3<Float> change = in_frame(step) * local.z - local * in_frame(step).z;
        return Vec2<Float>{change.x, change.y} * (0.5F / square(local.z));
    }

private:
    TONDO_KERNEL Float major(const Vec3<Float>& v) const { return select(is_z_, v.z, select(is_y_, v.y, v.x)); }

    MaskOf<Float> is_z_, is_y_;
    Float sign_;
};

/// The direction of a point in the plane of a face, which spans 0 to 1.
inline Vec3f cube_direction(int face, const Vec2f& uv) {
    Vec3f outward{};
    outward[face / 2] = face % 2 == 0 ? 1 : -1;
    const CubeFace<float> frame(outward);
    const Vec3f local{2 * uv.x - 1, 2 * uv.y - 1, 1};
    return {dot(frame.in_frame({1, 0, 0}), local), dot(frame.in_frame({0, 1, 0}), local),
            dot(frame.in_frame({0, 0, 1}), local)};
}

}  // namespace tondo::gl
