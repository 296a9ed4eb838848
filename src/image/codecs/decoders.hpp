#pragma once

// The readers of each format, between which image/decode.hpp chooses. Each is given a file with its own signature.

#include <cstdint>
#include <span>

#include "image/channels.hpp"
#include "image/decode.hpp"

namespace tondo {

inline constexpr std::string_view exr_signature = "\x76\x2F\x31\x01";
inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// Throws `Error` unless a file may claim this size.
Size checked_image_size(std::int64_t width, std::int64_t height);

ImageHeader read_png_header(std::span<const std::uint8_t> file);
void decode_png(std::span<const std::uint8_t> file, const RowSink& sink);
/// The samples of a 16-bit file, from 0 to 1.
Image<float> decode_deep_png(std::span<const std::uint8_t> file);

ImageHeader read_jpeg_header(std::span<const std::uint8_t> file);
void decode_jpeg(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_webp_header(std::span<const std::uint8_t> file);
void decode_webp(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_bmp_header(std::span<const std::uint8_t> file);
void decode_bmp(std::span<const std::uint8_t> file, const RowSink& sink);

/// TGA has no signature, and is known by a header that makes sense.
bool is_tga(std::span<const std::uint8_t> file);
ImageHeader read_tga_header(std::span<const std::uint8_t> file);
void decode_tga(std::span<const std::uint8_t> file, const RowSink& sink);

ImageHeader read_hdr_header(std::span<const std::uint8_t> file);
Image<float> decode_hdr(std::span<const std::uint8_t> file);

ImageHeader read_exr_header(std::span<const std::uint8_t> file);
Image<float> decode_exr(std::span<const std::uint8_t> file);
Channels decode_exr_channels(std::span<const std::uint8_t> file);

/// An array of shape (H, W) or (H, W, C), with C up to 4.
Image<float> decode_npy(std::span<const std::uint8_t> file);

}  // namespace tondo
