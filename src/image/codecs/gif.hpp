#pragma once

#include <memory>
#include <utility>

#include "image/palette.hpp"

struct GifFileType;

namespace tondo {

/// Writes opaque frames with one palette. Each after the first holds only the rectangle that changed.
class GifEncoder {
public:
    GifEncoder(Size size, const Palette& palette, bool loops);
    GifEncoder(const GifEncoder&) = delete;
    GifEncoder& operator=(const GifEncoder&) = delete;
    ~GifEncoder();

    /// `delay` is in hundredths of a second.
    void add(Image<std::uint8_t> indices, int delay);
    void finish();
    /// What has been encoded since the last call.
    Buffer<std::uint8_t> take_bytes() { return std::exchange(bytes_, {}); }

private:
    void check(int status) const;

    Buffer<std::uint8_t> bytes_;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_;
    Image<std::uint8_t> shown_;
};

/// A still picture.
Buffer<std::uint8_t> encode_gif(const IndexedImage& image);

}  // namespace tondo
