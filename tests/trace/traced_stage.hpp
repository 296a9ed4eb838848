#pragma once

#include "support/stage.hpp"

namespace tondo::test {

inline Material matte(float albedo) { return {.base_color = {albedo, albedo, albedo, 1}, .specular_strength = 0}; }
inline Material glowing(float radiance) {
    return {.base_color = {0, 0, 0, 1}, .emission = {radiance, radiance, radiance}, .specular_strength = 0};
}
inline Material glass(float ior = 1.5F, float thickness = 1) {
    return {.base_color = {1, 1, 1, 1}, .roughness = 0, .ior = ior, .transmission = 1, .thickness = thickness};
}
inline Transform at(double x, double y, double z) { return Transform::translation({x, y, z}); }

/// Sees only the spot straight ahead.
inline Camera narrow() { return ahead(Orthographic{1e-3}); }

/// Unbiased, and small.
struct TracedStage : Stage {
    TracedStage() {
        options.size = {16, 16};
        options.mode = Mode::path;
        options.spp = 64;
        options.bounces = 256;
        options.adaptive = options.denoise = false;
        options.filter = PixelFilter::box;
    }

    void darken() { options.env = EnvironmentPreset::none; }
    double mean(const Camera& camera = narrow(), int channel = 0) const {
        return mean_of(render(camera).linear, channel);
    }
};

}  // namespace tondo::test
