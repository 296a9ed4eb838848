#pragma once

// Picture and data files as named channels of exact values, for comparing them.

#include <map>
#include <span>
#include <string>

#include "tondo/image.hpp"

namespace tondo {

struct Channels {
    Size size;
    /// If not, the values are the file's levels, from 0 to 1, with colours multiplied by alpha.
    bool holds_floats = false;
    /// R, G, B and A, or Y for a file with one channel; an EXR file's own names otherwise.
    std::map<std::string, Buffer<float>> planes;

    /// Takes an image of one to four channels: grey or RGB, each with or without alpha.
    static Channels of(const Image<float>& image, bool holds_floats);
};

/// PNG, JPEG, WebP, TGA, BMP, Radiance HDR, OpenEXR or npy. Bad data throws `Error` with the cause.
Channels decode_channels(std::span<const std::uint8_t> file);

}  // namespace tondo
