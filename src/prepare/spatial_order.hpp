#pragma once

#include "tondo/scene.hpp"

namespace tondo {

/// The primitive's finite elements, along a Morton curve through their centres.
Buffer<std::uint32_t> spatial_order(const Primitive& primitive);

Bounds finite_bounds(std::span<const Vec3f> positions);

}  // namespace tondo
