#include "prepare/sky_sun.hpp"

#include <algorithm>

#include "math/color.hpp"
#include "math/sphere_maps.hpp"

namespace tondo {
namespace {

/// A wider light would cast shadows too soft for one map.
constexpr float sun_radius = 4 * pi / 180;
/// Of all the light. A fainter sun's shadow would hardly show.
constexpr float least_share = 0.15F;

Vec3f& texel_of(Image<float>& panorama, int x, int y) { return *reinterpret_cast<Vec3f*>(panorama.at(x, y)); }

float solid_angle_in_row(Size size, int y) {
    return std::sin((to_float(y) + 0.5F) * pi / to_float(size.height)) * 2 * square(pi) /
           static_cast<float>(size.area());
}

Vec3f direction_at(Size size, int x, int y) {
    return direction_from_equirectangular<float>(
        {(to_float(x) + 0.5F) / to_float(size.width), (to_float(y) + 0.5F) / to_float(size.height)});
}

}  // namespace

std::optional<PlacedLight> take_sun(Image<float>& panorama) {
    const auto [width, height] = panorama.size;
    double total = 0;
    float peak = 0;
    Vec2<int> place{};
    for (int y = 0; y < height; ++y) {
        float sum = 0;
        for (int x = 0; x < width; ++x) {
            const float brightness = luminance(texel_of(panorama, x, y));
            sum += brightness;
            if (brightness > peak) std::tie(peak, place) = std::pair(brightness, Vec2<int>{x, y});
        }
        total += sum * solid_angle_in_row(panorama.size, y);
    }
    if (peak * pi * square(sun_radius) <= least_share * total) return std::nullopt;

    struct Texel {
        Vec3f* radiance;
        Vec3f direction;
        float solid_angle;
    };
    std::vector<Texel> disc;
    Vec3f ring{};
    float ring_count = 0;
    const Vec3f axis = direction_at(panorama.size, place.x, place.y);
    const int rows = to_int(1.5F * sun_radius / pi * to_float(height)) + 1;
    for (int y = max(place.y - rows, 0); y <= min(place.y + rows, height - 1); ++y) {
        for (int x = 0; x < width; ++x) {
            const Vec3f direction = direction_at(panorama.size, x, y);
            const float angle = length(direction - axis);
            if (angle < sun_radius) {
                disc.push_back({&texel_of(panorama, x, y), direction, solid_angle_in_row(panorama.size, y)});
            } else if (angle < 1.5F * sun_radius) {
                ring = ring + texel_of(panorama, x, y);
                ++ring_count;
            }
        }
    }

    // The sun is what stands above the sky around it.
    const Vec3f sky = ring / max(ring_count, 1.F);
    const auto excess_of = [&](const Texel& texel) {
        return each(*texel.radiance - sky, [](float value) { return max(value, 0.F); });
    };
    Vec3f irradiance{};
    Vec3d direction{};
    for (const Texel& texel : disc) {
        irradiance = irradiance + excess_of(texel) * texel.solid_angle;
        direction = direction + convert<double>(texel.direction * (luminance(excess_of(texel)) * texel.solid_angle));
    }
    if (luminance(irradiance) <= least_share * total) return std::nullopt;
    for (const Texel& texel : disc)
        *texel.radiance = each(*texel.radiance - excess_of(texel), [](float value) { return max(value, 0.F); });
    return PlacedLight{.light = {.type = LightType::directional, .color = irradiance},
                       .backward = normalize(direction)};
}

}  // namespace tondo
