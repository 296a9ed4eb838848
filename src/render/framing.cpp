// A side plane of a view's frustum touches the geometry where the geometry's support function (`Extent::reach`) in the
// plane's normal says so. Two opposite planes that both touch it meet at the nearest eye that sees all of it.

#include "render/framing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "math/angles.hpp"
#include "render/bearings.hpp"

namespace tondo {
namespace {

/// Least gap between the eye and the geometry, in radii. It matters only for what is thin and points at the camera.
constexpr double clearance = 0.05;

/// A stretch of the picture along one of its axes, as slopes: distance aside over distance ahead.
struct Slopes {
    double low;
    double high;

    double middle() const { return (low + high) / 2; }
    double width() const { return high - low; }
    Slopes narrowed(double factor) const { return {middle() - width() * factor / 2, middle() + width() * factor / 2}; }
};

/// The whole picture, rightwards and upwards.
std::array<Slopes, 2> picture_slopes(const Projection& projection, Size size) {
    if (const auto* const pinhole = std::get_if<Intrinsics>(&projection)) {
        const double left = pinhole->cx + 0.5;
        const double top = pinhole->cy + 0.5;
        return {{{-left / pinhole->fx, (size.width - left) / pinhole->fx},
                 {(top - size.height) / pinhole->fy, top / pinhole->fy}}};
    }
    const double up = std::tan(to_radians(std::get<Perspective>(projection).fov) / 2);
    const double right = up * size.width / size.height;
    return {{{-right, right}, {-up, up}}};
}

/// The geometry in the plane of a camera's back axis and one of its sideways axes, from the middle of its bounds.
struct Profile {
    const Extent& extent;
    Vec3d side;
    Vec3d back;

    /// Where the apex of the wedge of `slopes` that just holds the geometry is: {aside, back}.
    Vec2d apex(const Slopes& slopes) const {
        const double high = extent.reach(side + back * slopes.high);
        const double low = -extent.reach(-side - back * slopes.low);
        const double distance = (high - low) / slopes.width();
        return {high - slopes.high * distance, distance};
    }

    /// How far aside an eye at `distance` sees the geometry in the middle of `slopes`, which have room to spare.
    double centring_offset(Slopes slopes, double distance) const {
        constexpr int most_steps = 8;
        const double thinnest = slopes.width() * 1e-4;
        const double base = extent.reach(side + back * slopes.middle()) + extent.reach(-side - back * slopes.middle());
        // The wedge narrows until its apex is at `distance`, by the rule of false position.
        for (int step = 0;; ++step) {
            const Vec2d tip = apex(slopes);
            const double spare = (distance - tip.y) * slopes.width();
            const double factor = base / (base + spare);
            if (step == most_steps || !(factor < 0.999 && factor * slopes.width() > thinnest)) {
                return tip.x + slopes.middle() * (tip.y - distance);
            }
            slopes = slopes.narrowed(factor);
        }
    }

    /// The least distance from `target`, straight back, at which the geometry is within `slopes`.
    double distance_from(const Vec3d& target, const Slopes& slopes) const {
        double distance = 0;
        for (const auto& [outward, slope] : {std::pair(side, slopes.high), std::pair(-side, -slopes.low)}) {
            const Vec3d normal = outward + back * slope;
            // No distance helps on a side where the principal point is outside the picture.
            if (slope > 0) distance = std::max(distance, (extent.reach(normal) - dot(normal, target)) / slope);
        }
        return distance;
    }
};

/// A scene with no size is framed as a ball around where it is.
Extent with_some_size(const Extent& extent) {
    if (!extent.bounds.empty() && length(extent.bounds.size()) > 0) return extent;
    const Vec3d centre = extent.bounds.empty() ? Vec3d{} : extent.bounds.center();
    const double radius = std::max(1.0, 1e-6 * length(centre));
    const Vec3d corner{radius, radius, radius};
    return {{centre - corner, centre + corner}, [radius](const Vec3d& towards) { return radius * length(towards); }};
}

/// The shortest turn that takes +Y to `up`, so that the front is +Z in a y-up world and -Y in a z-up one.
Transform upright(const Vec3d& up) {
    const Vec3d axis = cross({0, 1, 0}, up);
    return Transform::rotation(length(axis) > 0 ? axis : Vec3d{0, 0, 1}, to_degrees(std::atan2(length(axis), up.y)));
}

class Framer {
public:
    Framer(const Extent& extent, const Options& options)
        : extent_(with_some_size(extent)),
          options_(options),
          projection_(chosen_projection(options).value_or(Perspective{})),
          up_(normalize(chosen_up(options))),
          centre_(extent_.bounds.center()),
          target_(options.target.value_or(centre_)),
          radius_(length(extent_.bounds.size()) / 2) {}

    std::vector<Camera> cameras() const {
        if (options_.sphere || options_.random) return on_sphere();
        const bool may_shift = !options_.eye && !options_.target && !options_.distance && !options_.orbit;
        const Transform first = options_.eye ? from_eye(*options_.eye) : may_shift ? tightest() : aimed_at_target();

        std::vector<Camera> ring{{first, projection_}};
        const int count = options_.orbit.value_or(1);
        for (int view = 1; view < count; ++view) {
            const Transform turn = Transform::rotation(up_, 360.0 * view / count);
            const Transform about_target = Transform::translation(target_) * turn * Transform::translation(-target_);
            ring.push_back({about_target * first, projection_});
        }
        return ring;
    }

private:
    Transform axes_for(const Bearing& bearing) const {
        return upright(up_) * Transform::rotation({0, 1, 0}, bearing.azimuth) *
               Transform::rotation({1, 0, 0}, -bearing.elevation);
    }

    /// The camera's axes, `degrees` further round the ring than the options say.
    Transform heading(double degrees) const { return axes_for({options_.azimuth + degrees, options_.elevation}); }

    std::vector<Camera> on_sphere() const {
        const double distance = options_.distance ? *options_.distance : sphere_distance();
        std::vector<Camera> cameras;
        for (const Bearing& bearing : chosen_bearings(options_)) {
            Transform camera = axes_for(bearing);
            camera.origin = target_ + camera.z * distance;
            cameras.push_back({camera, projection_});
        }
        return cameras;
    }

    /// From where a ball about the target, which holds the geometry, fits the picture. So every direction will do.
    double sphere_distance() const {
        // No direction is as far from the nearest of so many as this.
        constexpr int samples = 512;
        constexpr double widest_gap = 12;
        const Vec3d target = target_ - centre_;
        double farthest = 0;
        for (const Bearing& bearing : hammersley_bearings(samples, {-90, 90})) {
            const Vec3d direction = axes_for(bearing).z;
            farthest = std::max(farthest, extent_.reach(direction) - dot(direction, target));
        }
        const double ball = std::min(farthest / std::cos(to_radians(widest_gap)), radius_ + length(target));
        if (options_.ortho) return ball + radius_;

        const auto [wide, tall] = picture_slopes(projection_, options_.size);
        const double narrowest = std::min({-wide.low, wide.high, -tall.low, tall.high});
        // No distance helps on a side where the principal point is outside the picture.
        const double slope = narrowest > 0 ? narrowest : std::min(wide.width(), tall.width()) / 2;
        return ball / std::sin(std::atan(slope * options_.fill));
    }

    Transform from_eye(const Vec3d& eye) const {
        // An eye in the very middle of the scene faces as one in front of it would.
        if (length(eye - target_) == 0) return Transform::translation(eye) * upright(up_);
        return Transform::look_at(eye, target_, up_);
    }

    /// The nearest view, which need not look straight at the middle of the bounds.
    Transform tightest() const {
        Transform camera = heading(0);
        const auto middle_along = [&](const Vec3d& axis) { return (extent_.reach(axis) - extent_.reach(-axis)) / 2; };
        Vec3d eye{};
        if (options_.ortho) {
            eye = {middle_along(camera.x), middle_along(camera.y), extent_.reach(camera.z) + radius_};
        } else {
            const Profile across{extent_, camera.x, camera.z};
            const Profile upward{extent_, camera.y, camera.z};
            const auto [wide, tall] = picture_slopes(projection_, options_.size);
            const Slopes width = wide.narrowed(options_.fill);
            const Slopes height = tall.narrowed(options_.fill);
            eye.z =
                std::max({across.apex(width).y, upward.apex(height).y, extent_.reach(camera.z) + clearance * radius_});
            eye.x = across.centring_offset(width, eye.z);
            eye.y = upward.centring_offset(height, eye.z);
        }
        camera.origin = centre_ + camera.vector(eye);
        return camera;
    }

    Transform aimed_at_target() const {
        Transform camera = heading(0);
        camera.origin = target_ + camera.z * (options_.distance ? *options_.distance : ring_distance());
        return camera;
    }

    /// One distance from the target that fits every view.
    double ring_distance() const {
        constexpr int most_samples = 72;
        const int views = options_.orbit.value_or(1);
        const int samples = std::min(views, most_samples);
        double distance = 0;
        for (int sample = 0; sample < samples; ++sample) {
            distance = std::max(distance, fitting_distance(heading(360.0 * sample / samples)));
        }
        // Between samples, a vertex swings out as a circle does from the polygon inside it.
        return samples == views ? distance : distance / std::cos(std::numbers::pi / samples);
    }

    double fitting_distance(const Transform& camera) const {
        const Vec3d target = target_ - centre_;
        const double nearest = std::max(extent_.reach(camera.z) - dot(camera.z, target), 0.0);
        if (options_.ortho) return nearest + radius_;

        const auto [wide, tall] = picture_slopes(projection_, options_.size);
        const auto fitting = [&](const Vec3d& side, const Slopes& slopes) {
            const Slopes filled{slopes.low * options_.fill, slopes.high * options_.fill};
            return Profile{extent_, side, camera.z}.distance_from(target, filled);
        };
        return std::max({fitting(camera.x, wide), fitting(camera.y, tall), nearest + clearance * radius_});
    }

    Extent extent_;
    const Options& options_;
    Projection projection_;
    Vec3d up_;
    Vec3d centre_;
    Vec3d target_;
    double radius_;
};

}  // namespace

std::vector<Camera> frame_scene(const Extent& extent, const Options& options) {
    return Framer(extent, options).cameras();
}

}  // namespace tondo
