#pragma once

// Turns the ways that files join vertices into plain lists of lines and triangles.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tondo {

using Indices = std::vector<std::uint32_t>;

/// 0, 1, 2, ...
Indices consecutive_indices(std::size_t count, std::uint32_t first = 0);

void append_line_strip(std::span<const std::uint32_t> strip, Indices& lines);

/// Every triangle winds as the first does. Those that repeat an index, which only join strips, are left out.
void append_triangle_strip(std::span<const std::uint32_t> strip, Indices& triangles);

void append_triangle_fan(std::span<const std::uint32_t> fan, Indices& triangles);

}  // namespace tondo
