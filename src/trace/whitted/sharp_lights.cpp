#include "trace/whitted/sharp_lights.hpp"
#include "math/vectors.hpp"

namespace tondo {
namespace {

constexpr int sky_cuts = 6;
constexpr std::size_t most_panels = 64;

/// One side of an emissive triangle.
struct Glow {
    const Emitter<float>* emitter;
    Vec3f center;
    Vec3f area;  ///< Along the normal.
    float power;
};

struct GlowPatch {
    std::span<Glow> glows;
    Vec3f center{};
    int widest_axis = 0;
    /// How much is gained by cutting it in two: nothing if it is one piece.
    float urgency = 0;

    explicit GlowPatch(std::span<Glow> members) : glows(members) {
        Bounds bounds;
        float power = 0;
        float area = 0;
        for (const Glow& glow : glows) {
            bounds.add(convert<double>(glow.center));
            power += glow.power;
            area += length(glow.area);
            center = mix(center, glow.center, glow.power / power);
        }
        const Vec3f size = convert<float>(bounds.size());
        widest_axis = largest_axis(size);
        if (area < 0.1F * dot(size, size)) urgency = power * size[widest_axis];
    }

    /// It shines from the point of its triangles that is about nearest to its centre, so that they do not hide it.
    LightData light() const {
        Vec3f facing{};
        for (const Glow& glow : glows) facing = facing + glow.area * (glow.power / length(glow.area));
        LightData panel{{.backward = normalize(facing)}, LightType::area};
        for (const Glow& glow : glows) {
            panel.intensity = panel.intensity + glow.emitter->lamp.intensity * dot(glow.area, panel.backward);
            panel.area += dot(glow.area, panel.backward);
        }

        const Emitter<float>& nearest =
            *std::ranges::min(glows, {}, [&](const Glow& glow) { return length(glow.center - center); }).emitter;
        const Vec3d first = convert<double>(nearest.lamp.backward);
        const Vec3d second = convert<double>(nearest.second_edge);
        const Vec3d offset = convert<double>(center - nearest.lamp.position);
        const Vec3d normal = cross(first, second) / square(length(cross(first, second)));
        const double u = std::clamp(dot(cross(offset, second), normal), 0.0, 1.0);
        const double v = std::clamp(dot(cross(first, offset), normal), 0.0, 1 - u);
        panel.position = nearest.lamp.position + convert<float>(first * u + second * v);
        panel.position = panel.position + panel.backward * (1e-6F * (length(panel.position) + std::sqrt(panel.area)));
        panel.backward = -panel.backward;
        return panel;
    }
};

/// Which face of a cube it points to.
int cube_face(const Vec3f& direction) {
    const Vec3f size = each(direction, fabsf);
    const int axis = largest_axis(size);
    return 2 * axis + (direction[axis] < 0 ? 1 : 0);
}

std::vector<LightData> find_panels(std::span<const Emitter<float>> emitters) {
    std::array<std::vector<Glow>, 6> by_face;
    for (const Emitter<float>& emitter : emitters) {
        if (emitter.sides == 0) continue;
        const Vec3f area = cross(emitter.lamp.backward, emitter.second_edge) * std::copysign(0.5F, emitter.sides);
        const Glow glow{&emitter, emitter.lamp.position + (emitter.lamp.backward + emitter.second_edge) / 3.F, area,
                        mean_of(emitter.lamp.intensity) * length(area)};
        if (!(glow.power > 0)) continue;
        by_face[cube_face(area)].push_back(glow);
        if (emitter.sides == 2) by_face[cube_face(-area)].push_back({&emitter, glow.center, -area, glow.power});
    }
    std::vector<GlowPatch> patches;
    for (std::vector<Glow>& glows : by_face) {
        if (!glows.empty()) patches.emplace_back(glows);
    }
    while (!patches.empty() && patches.size() < most_panels) {
        GlowPatch& worst = *std::ranges::max_element(patches, {}, &GlowPatch::urgency);
        if (worst.urgency == 0) break;
        const std::span<Glow> glows = worst.glows;
        const std::span<Glow> beyond = std::ranges::partition(
            glows, [&](const Glow& glow) { return glow.center[worst.widest_axis] < worst.center[worst.widest_axis]; });
        worst.urgency = 0;
        if (beyond.empty() || beyond.size() == glows.size()) continue;
        worst = GlowPatch(glows.first(glows.size() - beyond.size()));
        patches.emplace_back(beyond);
    }
    std::vector<LightData> panels(patches.size());
    std::ranges::transform(patches, panels.begin(), &GlowPatch::light);
    return panels;
}

}  // namespace

SharpLights::SharpLights(const PreparedScene& prepared, const TracedScene& scene)
    : panels(find_panels(scene.emitters())) {
    for (const PlacedLight& placed : prepared.lights()) {
        if (placed.light.type != LightType::area) lamps.push_back(placed.in(scene.space()));
    }
    for (const auto& [direction, irradiance] : sky_beams(scene.data().environment, scene.data().sky, sky_cuts))
        beams.push_back({{{direction.x, direction.y, direction.z, 0}, {irradiance.x, irradiance.y, irradiance.z, 0}}});
}

}  // namespace tondo
