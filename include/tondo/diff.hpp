#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "tondo/image.hpp"

namespace tondo {

/// How two pictures differ, over all their channels. Values of PNG, JPEG, WebP, TGA and BMP count from 0 to 1 as they
/// are stored, with colours multiplied by alpha; those of EXR, HDR and npy count as they are.
struct Difference {
    double mean_error = 0;  ///< Absolute.
    double rms_error = 0;
    double max_error = 0;  ///< Infinite if one has a number where the other has none.
    double psnr = 0;       ///< In decibels, for a peak of 1; infinite if they are equal.
    std::uint64_t differing_pixels = 0;
    Image<float> errors;  ///< The largest in each pixel.
};

/// Throws `Error` if a file cannot be read, or if the two differ in size or in what they hold.
TONDO_API Difference compare_pictures(const std::filesystem::path& first, const std::filesystem::path& second);

/// RGBA: black where there is no error, through purple and orange to white for an error of `scale` or more.
TONDO_API Image<std::uint8_t> heat_map(const Image<float>& errors, double scale);

/// One line. A figure that is infinite is `null`.
TONDO_API std::string to_json(const Difference& difference);

}  // namespace tondo
