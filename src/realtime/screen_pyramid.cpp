#include "realtime/screen_pyramid.hpp"

#include "image/resample.hpp"

namespace tondo {

Image<float> ScreenPyramid::blank_picture(Size size) {
    Image<float> picture;
    picture.values.reserve(4 * size.area() * 3 / 2);
    picture.reshape(size, 4);
    return picture;
}

ScreenPyramid::ScreenPyramid(Image<float> picture) : size_(picture.size) {
    while (true) {
        const auto [width, height] = picture.size;
        const bool is_last = std::max(width, height) <= 2;
        Image<float> next = is_last ? Image<float>() : resample(picture, {(width + 1) / 2, (height + 1) / 2});
        starts_[level_count_] = static_cast<std::int32_t>(values_.size() / 4);
        widths_[level_count_] = width;
        heights_[level_count_++] = height;
        if (values_.empty()) {
            values_ = std::move(picture.values);
        } else {
            values_.insert(values_.end(), picture.values.begin(), picture.values.end());
        }
        if (is_last) break;
        picture = std::move(next);
    }
}

Vec4<TwinFloats> ScreenPyramid::in_level(const Vec2<TwinFloats>& uv, const TwinInts& level) const {
    struct Span {
        TwinInts first, second;
        TwinFloats weight;
    };
    const auto span_at = [](const TwinFloats& fraction, const TwinInts& count) {
        const TwinFloats place = clamp(fraction * to_float(count) - 0.5F, 0, to_float(count - 1));
        return Span{to_int(place), min(to_int(place) + 1, count - 1), place - floor(place)};
    };
    const TwinInts width = look_up(widths_, level);
    const Span columns = span_at(uv.x, width);
    const Span rows = span_at(uv.y, look_up(heights_, level));
    const auto in_row = [&](const TwinInts& row) {
        const auto texel = [&](const TwinInts& column) {
            return Gather<TwinInts>((look_up(starts_, level) + row * width + column) << 2).floats(values_.data());
        };
        return mix(texel(columns.first), texel(columns.second), columns.weight);
    };
    return mix(in_row(rows.first), in_row(rows.second), rows.weight);
}

Vec4<TwinFloats> ScreenPyramid::at(const Vec2<TwinFloats>& pixel, const TwinFloats& width) const {
    const Vec2<TwinFloats> uv{(pixel.x + (to_float(size_.width / 2) + 0.5F)) / to_float(size_.width),
                              (pixel.y + (to_float(size_.height / 2) + 0.5F)) / to_float(size_.height)};
    const TwinFloats place = clamp(rough_log2(max(TwinFloats(1), width)), 0, to_float(level_count_ - 1));
    const Vec4<TwinFloats> finer = in_level(uv, to_int(place));
    if (all(place == 0)) return finer;
    return mix(finer, in_level(uv, min(to_int(place) + 1, level_count_ - 1)), place - floor(place));
}

}  // namespace tondo
