#pragma once

// From a place in the picture to a ray.

#include <vector>

#include "prepare/view.hpp"
#include "tondo/options.hpp"
#include "trace/path.hpp"

namespace tondo {

/// A camera at one moment. Both maps take a pixel's x and y, and 1.
struct LensKey {
    Affine origin;     ///< Near the scene, however far off the eye is, where floats are still fine enough.
    Affine direction;  ///< Its part along the view axis is 1.
    /// What a step from the middle of the aperture to its rim, along x or y, adds to each.
    Affine origin_shift, direction_shift;
};

struct LensData {
    std::span<const LensKey> keys;  ///< Evenly spaced over the exposure.
    PixelFilter filter = PixelFilter::box;
    bool has_aperture = false;
    bool has_time = false;
    float time = 0;  ///< Of every ray, unless each has its own.

    static constexpr float gaussian_deviation = 0.4F;

    /// From the middle of a pixel.
    template <Lane Float>
    TONDO_KERNEL Vec2<Float> pixel_offset(const Vec2<Float>& u) const {
        return filter == PixelFilter::box ? u - Float(0.5F) : by_gaussian(u) * Float(gaussian_deviation);
    }

    /// The reverse: one of the pixels whose filter covers `place`, and in z its weight over the chance of choosing it.
    template <Lane Float>
    Vec3<Float> choose_pixel(const Vec2<Float>& place, const Vec2<Float>& u) const {
        Vec3<Float> pixel{floor(place.x + 0.5F), floor(place.y + 0.5F), 1};
        if (filter == PixelFilter::box) return pixel;
        const auto choose = [&](Float& at, const Float& exact, const Float& choice) {
            const Vec3<Float> weights = each((Vec3<Float>{-1, 0, 1} + (at - exact)) / Float(gaussian_deviation),
                                             [](Float x) { return exponential(-0.5F * square(x)); });
            const Float sum = weights.x + weights.y + weights.z;
            at += select(choice * sum < weights.x, Float(-1),
                         select(choice * sum < weights.x + weights.y, Float(0), Float(1)));
            return sum;
        };
        const Float weight = choose(pixel.x, place.x, u.x) * choose(pixel.y, place.y, u.y) /
                             (2 * pi * square(gaussian_deviation) * (1 - std::exp(-4.5F)));
        pixel.z = select(square(pixel.x - place.x) + square(pixel.y - place.y) < square(3 * gaussian_deviation), weight,
                         Float(0));
        return pixel;
    }
};

/// `pixel` is counted from the centre pixel.
template <Lane Float>
TONDO_SHARED Ray<Float> camera_ray(const LensData& lens, const Vec2<Float>& pixel, const Sequence<Float>& sequence) {
    const Vec2<Float> offset = lens.pixel_offset(sequence.pair(use_at(Use::pixel)));
    const Vec3<Float> place{pixel.x + offset.x, pixel.y + offset.y, 1};
    const Vec2<Float> shift = lens.has_aperture ? in_disc(sequence.pair(use_at(Use::lens))) : Vec2<Float>{0, 0};
    const Float time = lens.has_time ? sequence.pair(use_at(Use::time_and_band)).x : Float(lens.time);

    Vec3<Float> origin{0, 0, 0};
    Vec3<Float> direction{0, 0, 0};
    const int last = static_cast<int>(lens.keys.size()) - 1;
    for (int index = 0; index <= last; ++index) {
        const LensKey& key = lens.keys[index];
        const Float weight = saturate(1 - abs(time * to_float(last) - to_float(index)));
        origin = origin + (key.origin.vector(place) + key.origin_shift.vector<Float>({shift.x, shift.y, 0})) * weight;
        direction = direction +
                    (key.direction.vector(place) + key.direction_shift.vector<Float>({shift.x, shift.y, 0})) * weight;
    }
    return {origin, 0, unit(direction), endless, time, sequence};
}

/// The reverse of `camera_ray`, for a camera that stands still.
template <Lane Float>
struct Sighting {
    Vec2<Float> pixel;
    Vec3<Float> origin;  ///< Of the ray that gets there.
    Float density;       ///< Pixels for each unit of area across that ray; 0 behind the camera.

    /// `shift` is a point of the unit disc, for the aperture.
    static Sighting of(const LensKey& key, const Vec3<Float>& position, const Vec2<Float>& shift) {
        const Vec3<Float> start = spread<Float>(key.origin.z) + key.origin_shift.vector<Float>({shift.x, shift.y, 0});
        const Vec3<Float> heading =
            spread<Float>(key.direction.z) + key.direction_shift.vector<Float>({shift.x, shift.y, 0});
        const Vec3<Float> axis =
            spread<Float>(cross(normalize(key.origin.x + key.direction.x), normalize(key.origin.y + key.direction.y)));
        const Float depth = dot(position - start, axis) / dot(heading, axis);
        const Vec3<Float> offset = position - start - heading * depth;
        const Vec3<Float> across = spread<Float>(key.origin.x) + spread<Float>(key.direction.x) * depth;
        const Vec3<Float> down = spread<Float>(key.origin.y) + spread<Float>(key.direction.y) * depth;
        const Vec2<Float> pixel{dot(offset, across) / dot(across, across), dot(offset, down) / dot(down, down)};
        const Vec3<Float> origin = start + key.origin.vector<Float>({pixel.x, pixel.y, 0});
        return {pixel, origin, select(depth > 0, 1 / abs(dot(cross(across, down), unit(position - origin))), Float(0))};
    }
};

/// The camera at one time, from 0 to 1.
LensKey lens_at(std::span<const LensKey> keys, float time);

/// `bounds` holds the whole scene, in `space`. `aperture`, a diameter, and `focus` are in the world's unit.
LensKey make_lens_key(const View& view, const ShadingSpace& space, const Bounds& bounds, double aperture, double focus);

}  // namespace tondo
