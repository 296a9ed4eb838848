#pragma once

// The passes as integers, for the formats that hold no floats. Only light is tone-mapped, and 0 still means no surface.

#include <cstdint>

#include "tondo/options.hpp"

namespace tondo {

/// n/2 + 1/2, as RGB or, with 4 `channels`, opaque RGBA.
Image<std::uint8_t> quantize_normals(const Image<float>& normals, int channels);

/// sRGB, as RGB or, with 4 `channels`, opaque RGBA.
Image<std::uint8_t> quantize_albedo(const Image<float>& albedo, int channels);

/// Grey, RGB or premultiplied RGBA, as the colour pass is shown.
Image<std::uint8_t> quantize_light(const Image<float>& light, int channels, ToneCurve curve);

/// Each length times `scale`. Throws `Error`, with a scale that would fit, if one does not.
Image<std::uint16_t> quantize_lengths(const Image<float>& lengths, double scale);

/// Throws `Error` if one does not fit.
Image<std::uint16_t> quantize_ids(const Image<std::uint32_t>& ids);

/// Coordinates outside [0, 1] wrap, as a repeating texture's do.
Image<std::uint16_t> quantize_uvs(const Image<float>& uvs);
/// From 0 to 1.
Image<std::uint16_t> quantize_shares(const Image<float>& shares);

}  // namespace tondo
