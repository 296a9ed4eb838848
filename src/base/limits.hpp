#pragma once

// Bounds on what a file may claim, checked before memory is set aside for it.

#include <cstdint>

namespace tondo::limits {

inline constexpr std::uint64_t mebibyte = 1 << 20;

inline constexpr int picture_side = 16384;
inline constexpr int texture_side = 16384;
inline constexpr int nesting = 256;
inline constexpr int frames = 1000000;
/// One block of scanlines, or one tile, of an EXR image with all its channels.
inline constexpr std::uint64_t image_chunk_bytes = std::uint64_t{1} << 29;
/// Vertices, or elements, of one primitive.
inline constexpr std::uint64_t primitive_size = std::uint64_t{1} << 28;
/// Triangles, lines and points of a scene, after instancing.
inline constexpr std::uint64_t scene_elements = std::uint64_t{1} << 30;
/// Nodes of a scene file or a 3MF build, where parts that place each other many times multiply them.
inline constexpr std::uint64_t scene_nodes = std::uint64_t{1} << 21;
/// What a model's geometry and animation may decode to: a flat allowance, and so much more for each byte of its files.
inline constexpr std::uint64_t decoded_bytes_for_any_model = std::uint64_t{256} << 20;
inline constexpr std::uint64_t decoded_bytes_per_input_byte = 256;
/// Corners of a polygon that is not convex.
inline constexpr std::uint64_t concave_polygon_size = std::uint64_t{1} << 14;

}  // namespace tondo::limits
