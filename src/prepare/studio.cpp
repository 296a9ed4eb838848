#include "prepare/studio.hpp"

#include "math/lane_memory.hpp"
#include "math/sphere_maps.hpp"

namespace tondo {
namespace {

/// Angles are in degrees, as for the automatic camera, which stands at azimuth 30 and elevation 20.
struct SoftBox {
    double azimuth;
    double elevation;
    Vec2f half_size;  ///< At a distance of 1.
    float radiance;
};

constexpr std::array soft_boxes{
    SoftBox{-12, 42, {0.42F, 0.32F}, 4.4F},   // Key.
    SoftBox{88, 14, {0.24F, 0.42F}, 2.0F},    // Fill.
    SoftBox{172, 36, {0.36F, 0.26F}, 4.2F},   // Rim.
    SoftBox{-100, 18, {0.14F, 0.48F}, 3.0F},  // Side strip.
};

Floats smooth_step(Floats from, Floats to, Floats value) {
    const Floats t = saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

Floats room_radiance(const Vec3<Floats>& direction) {
    constexpr float floor = 0.2F;
    constexpr float wall = 0.3F;
    constexpr float ceiling = 0.55F;
    return floor + (wall - floor) * smooth_step(-0.2F, 0.05F, direction.y) +
           (ceiling - wall) * smooth_step(0.1F, 1, direction.y);
}

/// `local` is in a frame whose -Z points at the box.
Floats box_radiance(const SoftBox& box, const Vec3<Floats>& local) {
    const auto inside = [&](Floats offset, float half_size) {
        constexpr float softness = 0.05F;
        return smooth_step(half_size + softness, half_size - softness, abs(offset / local.z));
    };
    return select(local.z < 0, box.radiance * inside(local.x, box.half_size.x) * inside(local.y, box.half_size.y),
                  Floats(0));
}

}  // namespace

Image<float> studio_panorama() {
    constexpr Size size{256, 128};
    std::array<Affine, soft_boxes.size()> box_from_world;
    std::ranges::transform(soft_boxes, box_from_world.begin(), [](const SoftBox& box) {
        const Transform turn =
            Transform::rotation({0, 1, 0}, box.azimuth) * Transform::rotation({1, 0, 0}, -box.elevation);
        return Affine(Transform::look_at({}, turn.z, {0, 1, 0}).inverse());
    });

    Image<float> panorama(size, 3);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; x += lane_count) {
            const Vec3<Floats> direction = direction_from_equirectangular<Floats>(
                {(to_float(lane_indices() + x) + 0.5F) / size.width, (to_float(y) + 0.5F) / size.height});
            Floats radiance = room_radiance(direction);
            for (std::size_t box = 0; box < soft_boxes.size(); ++box) {
                radiance += box_radiance(soft_boxes[box], box_from_world[box].vector(direction));
            }
            const LaneArray<float> greys = radiance;
            for (int lane = 0; lane < lane_count; ++lane) std::fill_n(panorama.at(x + lane, y), 3, greys[lane]);
        }
    }
    return panorama;
}

}  // namespace tondo
