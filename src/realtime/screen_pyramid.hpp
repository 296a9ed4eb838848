#pragma once

#include "math/lane_memory.hpp"
#include "tondo/image.hpp"

namespace tondo {

/// A picture that can be read at any blur.
class ScreenPyramid {
public:
    /// RGBA to draw into, with room behind it for the smaller levels.
    static Image<float> blank_picture(Size size);

    /// Premultiplied RGBA.
    explicit ScreenPyramid(Image<float> picture);

    /// `pixel` is counted from the centre pixel, and held within the picture. `width` is the blur's, in pixels.
    Vec4<TwinFloats> at(const Vec2<TwinFloats>& pixel, const TwinFloats& width) const;

private:
    Vec4<TwinFloats> in_level(const Vec2<TwinFloats>& uv, const TwinInts& level) const;

    Size size_;
    int level_count_ = 0;
    SmallTable<std::int32_t> starts_{}, widths_{}, heights_{};
    Buffer<float> values_;
};

}  // namespace tondo
