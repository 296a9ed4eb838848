#pragma once

// The images of a frame, by pass.

#include <variant>
#include <vector>

#include "tondo/frame.hpp"

namespace tondo {

/// Those that the options ask for, in order.
std::vector<PassChoice> chosen_passes(const Options& options);

// Defaults that depend on the look.
ToneCurve tone_curve_of(const Options& options);
float outline_width(const Options& options);

using PassImage = std::variant<const Image<std::uint8_t>*, const Image<float>*, const Image<std::uint32_t>*>;

/// The image that a file of `format` is made from. Throws `UsageError` if the frame lacks it, or it is out of shape.
PassImage image_of(const Frame& frame, const PassChoice& pass, FileFormat format);

/// As EXR names them. Vectors go in R, G and B, which every reader opens.
std::vector<const char*> channels_of(const PassChoice& pass);

bool is_normal(const PassChoice& pass);

/// Whether the pass is a picture that 8 bits can hold.
bool is_picture(const PassChoice& pass);

/// Such a pass, other than the colour, in 8 bits. Those without alpha of their own get `channels`.
Image<std::uint8_t> picture_of(const Image<float>& image, const PassChoice& pass, int channels, ToneCurve curve);

/// Fills `Frame::luminance` and `Frame::chromaticity` from `Frame::linear`, unless they are empty.
void measure_color(Frame& frame);

}  // namespace tondo
