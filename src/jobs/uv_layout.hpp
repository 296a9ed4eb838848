#pragma once

// Rasterises a scene in the plane of its first UV set.

#include <functional>

#include "prepare/prepared_scene.hpp"

namespace tondo {

struct UvTexel {
    Vec2<int> place;
    std::int32_t element;
    Vec2f weights;  ///< Of the second and third corners, at the texel's centre.
};

/// Calls `work`, from several threads, with the covered texels of each part of the unit square. Where triangles
/// overlap, the last counts.
void for_each_uv_tile(const PreparedScene& scene, Size size, const std::function<void(std::span<const UvTexel>)>& work);

}  // namespace tondo
