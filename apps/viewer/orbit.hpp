#pragma once

#include <string>

#include "tondo/camera.hpp"
#include "tondo/image.hpp"

namespace tondo::viewer {

/// A camera that turns about a target. It is always one that its flags give exactly.
class Orbit {
public:
    /// It starts as `camera`, with its target as far ahead as `subject` is.
    Orbit(const Camera& camera, const Vec3d& subject, const Vec3d& up);

    // By a drag of so many pixels in a picture of that size. The scene follows the pointer.
    void turn(const Vec2d& drag, Size size);
    void pan(const Vec2d& drag, Size size);
    /// Each notch is about a tenth nearer.
    void zoom(double notches);

    Camera camera() const { return Camera::look_at(eye_, target_, projection_, up_); }
    std::string flags() const;

private:
    void round_off();

    Vec3d eye_, target_, up_;
    Vec3d axis_;  ///< What it turns about, and what is up once it has.
    Projection projection_;
};

}  // namespace tondo::viewer
