#include "realtime/light_list.hpp"

namespace tondo {

void LightList::gather(const Lighting& lighting, const Tile& tile) {
    sources_.clear();
    spheres_.clear();
    has_ranges_ = false;
    const Vec2f low = convert<float>(tile.corner) - 1.F;
    const Vec2f high = convert<float>(tile.corner + Vec2<int>{tile.size.width, tile.size.height});
    for (const Lighting::Source& source : lighting.sources) {
        if (source.low.x > high.x || source.high.x < low.x || source.low.y > high.y || source.high.y < low.y) continue;
        const std::size_t lane = sources_.size() % lane_count;
        Spheres& spheres = lane == 0 ? spheres_.emplace_back() : spheres_.back();
        const bool has_range = source.light.type != LightType::directional && source.light.inverse_range2 > 0;
        for (int axis = 0; axis < 3; ++axis) spheres.center[axis][lane] = has_range ? source.light.position[axis] : 0;
        spheres.range2[lane] = has_range ? 1 / source.light.inverse_range2 : endless;
        has_ranges_ |= has_range;
        sources_.push_back(&source);
    }
}

Lighting::Source Lighting::Source::of(const LightData& light, const View& view) {
    Source source{light};
    if (light.type == LightType::directional || light.inverse_range2 == 0) return source;

    // The box around the light's range, in the camera's frame, where x and y are in pixels times the depth.
    const float range = inverse_sqrt(light.inverse_range2);
    const Transform& map = view.projection;
    const Vec3f center = Affine(map).point(light.position);
    const Vec2f half_size =
        convert<float>(Vec2d{length(Vec3d{map.x.x, map.y.x, map.z.x}), length(Vec3d{map.x.y, map.y.y, map.z.y})}) *
        range;
    const float near = view.is_orthographic ? 1 : center.z - range;
    const float far = view.is_orthographic ? 1 : center.z + range;
    if (far <= 0) return {light, {}, {endless, endless}, {-endless, -endless}};
    const auto least = [&](float value) { return value >= 0 ? value / far : near > 0 ? value / near : -endless; };
    source.low = {least(center.x - half_size.x), least(center.y - half_size.y)};
    source.high = {-least(-center.x - half_size.x), -least(-center.y - half_size.y)};
    return source;
}

}  // namespace tondo
