#include "prepare/lights.hpp"

#include "math/angles.hpp"

namespace tondo {

LightData PlacedLight::in(const ShadingSpace& space) const {
    const double area = light.type == LightType::directional ? 1 : square(space.unit);
    const double radius = light.type == LightType::directional ? 2 * square(std::sin(to_radians(light.angle) / 4))
                                                               : light.radius / space.unit;
    LightData data{{.position = convert<float>((position - space.origin) / space.unit),
                    .radius = radius > 1e-10 ? static_cast<float>(radius) : 0,
                    .backward = convert<float>(backward),
                    .inverse_range2 = light.range > 0 ? static_cast<float>(square(space.unit / light.range)) : 0,
                    .intensity = light.color * static_cast<float>(light.intensity / area)},
                   light.type,
                   static_cast<float>(light.size.x * light.size.y / area)};
    if (light.type == LightType::spot) {
        const double outer = std::cos(to_radians(light.outer_angle));
        const double scale = 1 / std::max(std::cos(to_radians(light.inner_angle)) - outer, 0.001);
        data.cone_scale = static_cast<float>(scale);
        data.cone_offset = static_cast<float>(-outer * scale);
    }
    return data;
}

std::vector<PlacedLight> place_lights(const Scene& scene, const Pose& pose, const Options& options) {
    std::vector<PlacedLight> lights;
    if (options.sun) {
        lights.push_back(
            {.light = {.type = LightType::directional, .intensity = options.sun_intensity, .angle = options.sun_angle},
             .backward = normalize(*options.sun)});
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].light == none) continue;
        const Transform& place = pose.world_from_node[node];
        lights.push_back({scene.lights[scene.nodes[node].light], place.origin, normalize(place.z), place.y, true});
    }
    std::erase_if(lights, [](const PlacedLight& placed) {
        const bool lacks_direction = placed.light.type != LightType::point && placed.backward == Vec3d{};
        const bool lacks_area =
            placed.light.type == LightType::area && !(std::min(placed.light.size.x, placed.light.size.y) > 0);
        return placed.light.intensity * largest(placed.light.color) <= 0 || lacks_direction || lacks_area;
    });
    return lights;
}

}  // namespace tondo
