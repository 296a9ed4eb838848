#pragma once

// Where palettes are chosen and searched.

#include "image/palette.hpp"
#include "math/color.hpp"
#include "math/rows.hpp"

namespace tondo {

/// All clear pixels are one colour.
inline PackedColor packed_at(const Image<std::uint8_t>& picture, std::size_t pixel) {
    PackedColor color = 0;
    std::memcpy(&color, &picture.values[4 * pixel], sizeof color);
    return color >> 24U == 0 ? 0 : color;
}

/// `bits` of Fibonacci hashing.
inline std::size_t hash_of_color(PackedColor color, int bits) { return (color * 0x9E3779B1U) >> (32 - bits); }

template <class T>
TONDO_KERNEL T inner(const Vec4<T>& a, const Vec4<T>& b) {
    return dot(a.xyz(), b.xyz()) + a.w * b.w;
}

/// Oklab (Ottosson 2020), times alpha. The cube root gets a toe, without which the darkest levels of a display would
/// lie far apart, and the two axes of hue count for more, as they do for small differences.
TONDO_KERNEL Vec4<Floats> perceptual(Ints packed) {
    constexpr float toe = 0.003F;
    constexpr float hue_weight = 1.5F;
    const Vec4<Floats> linear = WideChannels<Ints>::from_srgb(packed).fractions();
    const auto cone = [&](const Vec3f& weights) { return cbrt(dot(linear.xyz(), spread<Floats>(weights)) + toe); };
    const Vec3<Floats> cones{cone({0.4122215F, 0.5363325F, 0.0514460F}), cone({0.2119035F, 0.6806995F, 0.1073970F}),
                             cone({0.0883025F, 0.2817188F, 0.6299787F})};
    const auto axis = [&](const Vec3f& weights) { return dot(cones, spread<Floats>(weights)); };
    return Vec4<Floats>{axis({0.2104543F, 0.7936178F, -0.0040720F}) - 0.6F,
                        axis({1.9779985F, -2.4285922F, 0.4505937F}) * hue_weight,
                        axis({0.0259040F, 0.7827718F, -0.8086758F}) * hue_weight, 0.5F} *
           linear.w;
}

inline std::vector<Vec4f> perceptual(std::vector<PackedColor> colors) {
    const std::size_t count = colors.size();
    colors.resize(count + lane_count);
    std::vector<Vec4f> points(colors.size());
    for (std::size_t first = 0; first < count; first += lane_count)
        store_rows(&points[first].x, 4, perceptual(load(reinterpret_cast<const std::int32_t*>(&colors[first]))));
    points.resize(count);
    return points;
}

/// Finds the nearest of a few points to each lane's, by trying all.
class NearestPoint {
public:
    explicit NearestPoint(std::vector<Vec4f> points) : points_(std::move(points)) {
        for (const Vec4f& point : points_) offsets_.push_back(inner(point, point) / 2);
    }

    TONDO_KERNEL Vec4<Floats> point(Ints index) const { return Gather<Ints>(index << 2).floats(points_.data()); }

    TONDO_KERNEL Ints to(const Vec4<Floats>& target) const {
        return search(target, [](Floats /*index*/, Floats distance) { return distance; });
    }
    TONDO_KERNEL Ints to(const Vec4<Floats>& target, Ints except) const {
        return search(target, [skipped = to_float(except)](Floats index, Floats distance) {
            return select(index == skipped, Floats(far), distance);
        });
    }

private:
    static constexpr float far = 1e30F;

    /// Half the squared distance, less what is the same for all points.
    template <class Adjust>
    TONDO_KERNEL Ints search(const Vec4<Floats>& target, const Adjust& adjust) const {
        Floats least = far;
        Floats best = 0;
        Floats index = 0;
        for (std::size_t entry = 0; entry < points_.size(); ++entry, index += 1) {
            const auto& [x, y, z, w] = points_[entry];
            const Floats distance =
                adjust(index, offsets_[entry] - target.x * x - target.y * y - target.z * z - target.w * w);
            best = max(best, select(distance < least, index, Floats(0)));
            least = min(least, distance);
        }
        return to_int(best);
    }

    std::vector<Vec4f> points_;
    std::vector<float> offsets_;
};

}  // namespace tondo
