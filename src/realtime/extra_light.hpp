#pragma once

#include "realtime/shader.hpp"

namespace tondo {

/// What a material with features shows of everything but the scene's lights. Refraction and scattering below the
/// surface are taken from pictures of the same view, so they miss what is off the screen, and glass behind glass.
/// `open` is the share of the environment that gets there.
Vec3<TwinFloats> reflect_surroundings(const ShadedPoints& points, const TwinFloats& open, const View& view,
                                      const Lighting& lighting, const Reflectance<TwinFloats>& surface);

}  // namespace tondo
