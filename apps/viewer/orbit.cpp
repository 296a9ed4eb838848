#include "orbit.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>
#include <numbers>

#include "tondo/opencv.hpp"

namespace tondo::viewer {
namespace {

/// To six digits of `scale`.
double rounded(double value, double scale) {
    const int decimals = std::clamp(5 - static_cast<int>(std::floor(std::log10(scale))), 0, 40);
    const std::string text = std::format("{:.{}f}", value, decimals);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value + 0.0;
}

Vec3d rounded(const Vec3d& v, double scale) { return {rounded(v.x, scale), rounded(v.y, scale), rounded(v.z, scale)}; }

std::string spelt(const Vec3d& v) { return std::format("{},{},{}", v.x, v.y, v.z); }

}  // namespace

Orbit::Orbit(const Camera& camera, const Vec3d& subject, const Vec3d& up) : projection_(camera.projection) {
    const Transform pose = rigid_pose(camera);
    const double away = length(subject - pose.origin);
    eye_ = pose.origin;
    target_ = eye_ - pose.z * (away > 0 ? std::max(dot(eye_ - subject, pose.z), away / 4) : 1);
    // A camera of the file may be rolled, or look straight down.
    const bool is_level = std::abs(dot(pose.x, up)) < 1e-6 && dot(pose.y, up) > -1e-3;
    axis_ = rounded(is_level ? up : pose.y, 1);
    up_ = dot(pose.y, up) > 1e-3 ? axis_ : rounded(pose.y, 1);
    round_off();
}

void Orbit::turn(const Vec2d& drag, Size size) {
    const double degrees_a_pixel = 180.0 / size.height;
    const Transform axes = camera().world_from_camera;
    up_ = axis_;
    const double elevation = std::asin(std::clamp(dot(axes.z, normalize(up_)), -1.0, 1.0)) * 180 / std::numbers::pi;
    const double rise = std::clamp(elevation + drag.y * degrees_a_pixel, -89.0, 89.0) - elevation;
    const Transform turn = Transform::rotation(up_, -drag.x * degrees_a_pixel) * Transform::rotation(axes.x, -rise);
    eye_ = target_ + turn.vector(eye_ - target_);
    round_off();
}

void Orbit::pan(const Vec2d& drag, Size size) {
    const auto* const flat = std::get_if<Orthographic>(&projection_);
    const double pixel =
        flat != nullptr ? flat->height / size.height : length(eye_ - target_) / pinhole_of(projection_, size).fy;
    const Vec3d shift = camera().world_from_camera.vector({-drag.x * pixel, drag.y * pixel, 0});
    eye_ = eye_ + shift;
    target_ = target_ + shift;
    round_off();
}

void Orbit::zoom(double notches) {
    const double factor = std::pow(0.9, notches);
    if (auto* const flat = std::get_if<Orthographic>(&projection_)) {
        flat->height = rounded(flat->height * factor, flat->height);
        return;
    }
    const Vec3d back = (eye_ - target_) * factor;
    if (length(back) > 1e-9 * length(target_) + 1e-20 && length(back) < 1e20) eye_ = target_ + back;
    round_off();
}

void Orbit::round_off() {
    const double distance = length(eye_ - target_);
    eye_ = rounded(eye_, distance);
    target_ = rounded(target_, distance);
}

std::string Orbit::flags() const {
    const std::string place = std::format("--eye {} --target {} --up {}", spelt(eye_), spelt(target_), spelt(up_));
    if (const auto* const lens = std::get_if<Perspective>(&projection_))
        return std::format("{} --fov {}", place, lens->fov);
    if (const auto* const flat = std::get_if<Orthographic>(&projection_))
        return std::format("{} --ortho {}", place, flat->height);
    const auto [fx, fy, cx, cy] = std::get<Intrinsics>(projection_);
    return std::format("{} --intrinsics {},{},{},{}", place, fx, fy, cx, cy);
}

}  // namespace tondo::viewer
