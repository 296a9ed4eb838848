#pragma once

// What the ray through the middle of each pixel meets, for the geometric passes.

#include <functional>

#include "trace/lens.hpp"
#include "trace/rays.hpp"
#include "trace/vertex.hpp"

namespace tondo {

/// For some `lanes` of a row of pixels, which see one object. The surface is in the view's shading space.
using SightVisitor = std::function<void(const Vec2<TwinInts>& pixels, LaneBits lanes, std::uint32_t object,
                                        const SurfacePoint<TwinFloats>&, const MaterialPoint<TwinFloats>&)>;

/// Calls `visit` from several threads.
void for_each_sight(const TracedScene& scene, const Rays& rays, const View& view, const SightVisitor& visit);

}  // namespace tondo
