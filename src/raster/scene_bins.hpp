#pragma once

// Culls, transforms and bins a prepared scene.

#include "prepare/prepared_scene.hpp"
#include "raster/bins.hpp"

namespace tondo {

struct BinningRules {
    /// If so, back faces are kept, and clear glass is left out.
    bool is_for_shadows = false;
    /// In pixels. At 0, points or lines are left out.
    float point_size = 0;
    float line_width = 0;
    /// Draws with any of the first are left out, and so, unless it is empty, are those with none of the second.
    Features without, only;
    /// If set, the one value of the id pass that is drawn.
    std::optional<std::uint32_t> object;
};

/// Nothing that a float can tell from the eye is nearer than this.
inline constexpr float near_plane = 1e-9F;

/// From what `View::projection` gives.
template <Lane Float>
TONDO_KERNEL ClipPoint<Float> clip_point(const Vec3<Float>& projected, bool is_orthographic) {
    if (is_orthographic) return {projected.x, projected.y, 1 - projected.z, 1};
    return {projected.x, projected.y, near_plane, projected.z};
}

inline constexpr int alpha_mode_shift = 32;

inline AlphaMode alpha_mode_of(const BinEntry& entry) {
    return static_cast<AlphaMode>(entry.order >> (Binner::run_shift + alpha_mode_shift));
}

/// Opaque draws come first in `BinEntry::order`, then masked ones, then blended ones, each in the scene's order. A
/// packet holds elements of one draw.
void bin_scene(const PreparedScene& scene, const View& view, const Grid& grid, const BinningRules& rules, Bins& bins);

}  // namespace tondo
