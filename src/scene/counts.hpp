#pragma once

#include <cstdint>

#include "tondo/scene.hpp"

namespace tondo {

inline std::size_t element_count(const Primitive& primitive) {
    return primitive.indices.size() / static_cast<std::size_t>(primitive.topology);
}

/// What a scene draws, with each instance counted.
struct DrawnCounts {
    std::uint64_t triangles = 0, lines = 0, points = 0, vertices = 0, objects = 0;

    std::uint64_t elements() const { return triangles + lines + points; }
};

/// Each node's mesh must exist.
DrawnCounts drawn_counts(const Scene& scene);

}  // namespace tondo
