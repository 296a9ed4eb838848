#pragma once

#include "prepare/view.hpp"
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
    };
    const EnvironmentData* environment = nullptr;
    AlbedoTables albedos;
    std::vector<Source> sources;

    /// The picture without its glass, if it has any.
    const ScreenPyramid* behind_glass = nullptr;
    /// The surfaces that scatter below them, alone, as if they were white and matte.
    const ScreenPyramid* below_surfaces = nullptr;
    /// This is the picture for `below_surfaces`.
    bool whitens = false;
};

}  // namespace tondo
