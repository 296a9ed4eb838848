#pragma once

// The boxes that a hierarchy is built over.

#include <functional>

#include "tondo/memory.hpp"
#include "trace/stopping.hpp"

namespace tondo {

/// Rounding moves a point by less than this share of its largest coordinate, so boxes and rays are widened by it.
inline constexpr float box_slack = 0x1p-20F;

struct Box {
    Vec3f low, high;

    static constexpr Box empty() { return {{endless, endless, endless}, {-endless, -endless, -endless}}; }
    void add(const Box& other) { *this = {lesser(low, other.low), greater(high, other.high)}; }
    void add(const Vec3f& center, float radius = 0) { add(Box{center - radius, center + radius}); }
    float half_area() const {
        const Vec3f size = high - low;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
};

/// Of an element, or of a piece of one.
struct ElementBox {
    Box box;
    int part, element;
};

struct ElementBoxes {
    std::span<const Part> parts;
    Buffer<ElementBox> boxes;  ///< With room for more, as triangles are cut.
    std::size_t count = 0;
};

/// Of the parts that are `chosen`.
ElementBoxes box_triangles(std::span<const Part> parts, const std::function<bool(const Part&)>& chosen);
/// Of the points and lines, as large as any of the views makes them.
ElementBoxes box_strokes(std::span<const Part> parts, std::span<const StrokeSizes> views);

}  // namespace tondo
