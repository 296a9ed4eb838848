#pragma once

// Reads PNG, JPEG, WebP, TGA, BMP, Radiance HDR and OpenEXR, known by their first bytes. Bad data throws `Error`, whose
// message gives the cause; the caller adds the file's name.

#include <cstdint>
#include <functional>
#include <span>

#include "tondo/image.hpp"

namespace tondo {

struct ImageHeader {
    Size size;               ///< At least 1x1, and within `limits::texture_side`.
    bool has_alpha = false;  ///< If not, every pixel decodes as opaque.
    bool is_float = false;   ///< HDR or EXR.
    double decode_cost = 0;  ///< A rough guess in nanoseconds, for starting the slowest images first.
};

ImageHeader read_image_header(std::span<const std::uint8_t> file);

/// Receives row `y` as 8-bit RGBA with straight alpha, valid during the call.
using RowSink = std::function<void(int y, std::span<const std::uint8_t> rgba)>;

/// Decodes any but those of floats from the top row down, holding as little of it as the format allows. Values are as
/// stored: gamma and colour profiles are ignored, as glTF requires.
void decode_rows(std::span<const std::uint8_t> file, const RowSink& sink);

/// The same into one RGBA image.
Image<std::uint8_t> decode_image(std::span<const std::uint8_t> file);

/// Any of the formats as linear RGB. The eight-bit ones are taken to be sRGB.
Image<float> decode_linear(std::span<const std::uint8_t> file);

}  // namespace tondo
