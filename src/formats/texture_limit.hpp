#pragma once

#include "formats/read_options.hpp"
#include "tondo/material.hpp"

namespace tondo {

/// From its header, if it is encoded.
Size size_of(const TextureImage& image);

/// Adds up what textures will decode to, before they do.
class TextureLimit {
public:
    explicit TextureLimit(const ReadOptions& options) : side_(options.texture_side), bytes_(options.texture_bytes) {}

    /// Throws `Error` if the texture is too large, or all so far are.
    void add(Size size);

private:
    int side_;
    std::uint64_t bytes_;
    std::uint64_t spent_ = 0;
};

}  // namespace tondo
