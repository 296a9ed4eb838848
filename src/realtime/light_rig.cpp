#include "realtime/light_rig.hpp"

#include <algorithm>
#include <numeric>

#include "math/warps.hpp"
#include "realtime/classic_looks.hpp"

namespace tondo {

LightRig::LightRig(const PreparedScene& scene, const Options& options, DepthPainter& painter)
    : lights_(scene.lights().begin(), scene.lights().end()), is_anti_aliased_(options.aa > 1) {
    if (const std::optional<PlacedLight>& sun = scene.environment().sun()) lights_.push_back(*sun);
    if (is_classic(options.shading)) {
        const PlainLight plain(scene.environment().data(), lights_.empty());
        ambient_ = plain.ambient;
        if (plain.key) lights_.push_back(*plain.key);
    }
    if (!options.shadows || scene.bounds().empty()) return;

    // Directional lights come first, and then the others by how much light they shed.
    const auto rank = [&](std::size_t index) {
        const Light& light = lights_[index].light;
        return std::pair(light.type == LightType::directional, light.intensity * luminance(light.color));
    };
    std::vector<std::size_t> casters(lights_.size());
    std::iota(casters.begin(), casters.end(), 0);
    std::ranges::stable_sort(casters, std::greater(), rank);
    casters.resize(std::min<std::size_t>(casters.size(), options.shadow_lights));

    constexpr std::size_t most_for_one = std::size_t{2048} * 2048;
    const std::size_t texels = most_for_one * 4 / std::max<std::size_t>(casters.size(), 4);
    for (const std::size_t index : casters) shadow_maps_.try_emplace(index, scene, lights_[index], texels, painter);
}

TwinFloats Lighting::Source::lit_share(const Vec3<TwinFloats>& position, const Vec3<TwinFloats>& normal,
                                       const TwinFloats& distance) const {
    using Twins = TwinFloats;
    const Twins filter_width = 2 * shadow.texel_size * (shadow.face_count == 0 ? Twins(1) : distance);
    const Twins excess = max(Twins(0), pixel_size + pixel_angle * sqrt(dot(position, position)) - filter_width);
    if (!any(excess > 0)) return tondo::lit_share(shadow, position, normal, distance);

    const auto basis = Basis<Twins>::around(normal);
    Twins sum = 0;
    for (const Vec2f& tap : {Vec2f{1, 3}, Vec2f{3, -1}, Vec2f{-1, -3}, Vec2f{-3, 1}}) {
        const Vec3<Twins> offset = basis.x * Twins(tap.x) + basis.y * Twins(tap.y) + normal;
        sum += tondo::lit_share(shadow, position + offset * (excess / 8), normal, distance);
    }
    return sum / 4;
}

void LightRig::light(const View& view, Lighting& lighting) const {
    lighting.ambient = ambient_;
    for (const PlacedLight& light : lights_)
        lighting.sources.push_back(Lighting::Source::of(light.in(view.space), view));
    for (const auto& [index, map] : shadow_maps_) {
        Lighting::Source& source = lighting.sources[index];
        source.shadow = map.in(view.space);
        if (is_anti_aliased_) (view.is_orthographic ? source.pixel_size : source.pixel_angle) = 1 / view.focal_length();
    }
}

}  // namespace tondo
