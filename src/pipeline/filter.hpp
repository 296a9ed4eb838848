#pragma once

// Bilinear filtering in floats, for all that the faster kernels of shading/ do not read: floats, depths, integers,
// cubes, border colours and offsets.

#include "pipeline/texture_storage.hpp"

namespace tondo::gl {

/// What lies beyond a level along one axis.
enum class Edge : std::uint8_t { repeat, clamp, mirror, border_color, next_face };

/// Any coordinates are safe.
struct TexturePlace {
    TwinInts face = 0;
    Vec2<TwinFloats> uv;
    TwinFloats reference = 0;
};

struct LevelFilter {
    const TextureStorage& storage;
    Vec2<Edge> edges;
    Vec2<int> offset{};
    Vec4f border_color{};
    std::optional<Compare> compare;  ///< If given, a texel is 1 where the reference passes against it, and else 0.

    /// Lanes of `nearest` take one texel instead of four.
    Vec4<TwinFloats> at(const TexturePlace& place, const TwinInts& level, const TwinMask& nearest) const;
};

}  // namespace tondo::gl
