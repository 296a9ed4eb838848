#pragma once

#include "realtime/occlusion.hpp"
#include "realtime/screen_pyramid.hpp"
#include "shading/environment.hpp"
#include "shading/light.hpp"
#include "shading/shadow.hpp"

namespace tondo {

/// The light of one picture, in its view's shading space.
struct Lighting {
    struct Source {
        LightData light;
        ShadowData shadow;  ///< Without depths if it casts none.
        /// A rectangle of pixels, counted from the centre pixel, outside which it lights nothing.
        Vec2f low{-endless, -endless}, high{endless, endless};

        /// A pixel is as wide as the first, plus the second times its distance. Both are 0 without anti-aliasing.
        float pixel_size = 0, pixel_angle = 0;

        /// Without a shadow.
        static Source of(const LightData& light, const View& view);

        /// Where the map is finer than the picture, over the whole of a pixel, so that a shadow's edge has no steps.
        TwinFloats lit_share(const Vec3<TwinFloats>& position, const Vec3<TwinFloats>& normal,
                             const TwinFloats& distance) const;
    };
    const EnvironmentData* environment = nullptr;
    AlbedoTables albedos;
    std::vector<Source> sources;
    const ScreenOcclusion* occlusion = nullptr;

    Shading look = Shading::pbr;
    Vec3f ambient{};  ///< The classic looks have this for the environment.
    std::span<const Vec4f> ramp;
    float wire_width = 1;

    /// The picture without its glass, if it has any.
    const ScreenPyramid* behind_glass = nullptr;
    /// The surfaces that scatter below them, alone, as if they were white and matte.
    const ScreenPyramid* below_surfaces = nullptr;
    /// This is the picture for `below_surfaces`.
    bool whitens = false;
};

}  // namespace tondo
