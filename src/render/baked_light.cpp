#include "render/baked_light.hpp"

namespace tondo {

BakedLight::BakedLight(const PreparedScene& scene, const Options& options, Stats& stats, const ProgressMonitor& monitor)
    : radiosity_(scene, options, stats, monitor),
      lit_scene_(scene, radiosity_.lit_draws(), radiosity_.world_from_patches()),
      // Only glass, points and lines are still lit by the rasteriser.
      options_{.shadows = false, .ao = false, .point_size = options.point_size, .line_width = options.line_width},
      rasterizer_(lit_scene_, options_, stats) {}

bool BakedLight::serves(const Options& before, const Options& after) {
    const auto key = [](const Options& options) {
        return std::tie(options.mode, options.patches, options.spp, options.bounces, options.seed, options.point_size,
                        options.line_width);
    };
    return key(before) == key(after);
}

Primitive BakedLight::mesh(float exposure) const {
    Primitive solution = radiosity_.mesh();
    for (Vec4f& color : solution.colors) color = color * Vec4f{exposure, exposure, exposure, 1};
    return solution;
}

}  // namespace tondo
