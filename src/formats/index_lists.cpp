#include "formats/index_lists.hpp"

#include <numeric>

#include "base/large_vectors.hpp"

namespace tondo {

Indices consecutive_indices(std::size_t count, std::uint32_t first) {
    Indices indices = large_vector<std::uint32_t>(count);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

void append_line_strip(std::span<const std::uint32_t> strip, Indices& lines) {
    for (std::size_t end = 1; end < strip.size(); ++end) lines.insert(lines.end(), {strip[end - 1], strip[end]});
}

void append_triangle_strip(std::span<const std::uint32_t> strip, Indices& triangles) {
    for (std::size_t first = 0; first + 2 < strip.size(); ++first) {
        const std::uint32_t a = strip[first];
        const std::uint32_t b = strip[first + 1 + first % 2];
        const std::uint32_t c = strip[first + 2 - first % 2];
        if (a != b && b != c && c != a) triangles.insert(triangles.end(), {a, b, c});
    }
}

void append_triangle_fan(std::span<const std::uint32_t> fan, Indices& triangles) {
    for (std::size_t last = 2; last < fan.size(); ++last) {
        triangles.insert(triangles.end(), {fan[0], fan[last - 1], fan[last]});
    }
}

}  // namespace tondo
