#pragma once

#include "realtime/lighting.hpp"
#include "realtime/scene_view.hpp"

namespace tondo {

/// What a material with features shows of everything but the scene's lights. Refraction and scattering below the
/// surface are taken from pictures of the same view, so they miss what is off the screen, and glass behind glass.
Vec3<TwinFloats> reflect_surroundings(const DrawView& draw, const View& view, const Lighting& lighting,
                                      const Vec3<TwinFloats>& position, const MaterialPoint<TwinFloats>& material,
                                      const Reflectance<TwinFloats>& surface);

}  // namespace tondo
