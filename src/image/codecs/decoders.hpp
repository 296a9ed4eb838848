#pragma once

// The readers of each format, between which image/decode.hpp chooses. Each is given a file with its own signature.

#include <cstdint>
#include <span>

#include "image/decode.hpp"

namespace tondo {

/// Throws `Error` unless a file may claim this size.
Size checked_image_size(std::int64_t width, std::int64_t height);

ImageHeader read_png_header(std::span<const std::uint8_t> file);
void decode_png(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_jpeg_header(std::span<const std::uint8_t> file);
void decode_jpeg(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_webp_header(std::span<const std::uint8_t> file);
void decode_webp(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_hdr_header(std::span<const std::uint8_t> file);
Image<float> decode_hdr(std::span<const std::uint8_t> file);

ImageHeader read_exr_header(std::span<const std::uint8_t> file);
Image<float> decode_exr(std::span<const std::uint8_t> file);

}  // namespace tondo
