#include "tondo/preview.hpp"

#include <algorithm>
#include <cmath>

#include "base/stable_hash.hpp"
#include "render/frame_passes.hpp"

namespace tondo {
namespace {

/// `shade(value)` gives 0 to 1. A pixel that is all zeros has no surface, unless 0 `is_a_value`.
template <class Shade>
Image<std::uint8_t> shade_pixels(const Image<float>& image, bool is_a_value, const Shade& shade) {
    Image<std::uint8_t> picture(image.size, 4);
    for (std::size_t pixel = 0; pixel < image.size.area(); ++pixel) {
        const std::span values(&image.values[pixel * image.channels], image.channels);
        for (int channel = 0; channel < 3; ++channel) {
            const float level = shade(values[std::min(channel, image.channels - 1)]);
            picture.values[4 * pixel + channel] =
                static_cast<std::uint8_t>(std::lround(255 * std::clamp(level, 0.F, 1.F)));
        }
        picture.values[4 * pixel + 3] = is_a_value || std::ranges::count(values, 0.F) < image.channels ? 255 : 0;
    }
    return picture;
}

Image<std::uint8_t> stretch(const Image<float>& image, float at_least, float at_greatest) {
    float least = std::numeric_limits<float>::max();
    float greatest = -least;
    for (const float value : image.values) {
        least = value != 0 ? std::min(least, value) : least;
        greatest = value != 0 ? std::max(greatest, value) : greatest;
    }
    return shade_pixels(image, false, [&](float value) {
        return std::lerp(at_least, at_greatest, greatest > least ? (value - least) / (greatest - least) : 0);
    });
}

Image<std::uint8_t> color_ids(const Image<std::uint32_t>& ids) {
    Image<std::uint8_t> picture(ids.size, 4);
    for (std::size_t pixel = 0; pixel < ids.size.area(); ++pixel) {
        const std::uint32_t id = ids.values[pixel];
        const std::uint64_t bits = stable_hash({reinterpret_cast<const char*>(&id), sizeof(id)});
        for (int channel = 0; channel < 3; ++channel)
            picture.values[4 * pixel + channel] = static_cast<std::uint8_t>(64 + (bits >> (16 * channel)) % 192);
        picture.values[4 * pixel + 3] = id != 0 ? 255 : 0;
    }
    return picture;
}

}  // namespace

Image<std::uint8_t> preview(const Frame& frame, const PassChoice& pass, const Options& options) {
    const PassImage found = image_of(frame, pass, FileFormat::png);
    if (const auto* const color = std::get_if<const Image<std::uint8_t>*>(&found)) return **color;
    if (const auto* const ids = std::get_if<const Image<std::uint32_t>*>(&found)) return color_ids(**ids);
    const Image<float>& image = *std::get<const Image<float>*>(found);
    if (is_picture(pass)) return picture_of(image, pass, 4, tone_curve_of(options));
    if (pass == PassChoice(Pass::depth) || pass == PassChoice(Pass::distance)) return stretch(image, 1, 0.2F);
    if (pass == PassChoice(Pass::position)) return stretch(image, 0, 1);
    if (pass == PassChoice(Pass::uv))
        return shade_pixels(image, false, [](float value) { return value - std::floor(value); });
    return shade_pixels(image, true, [](float value) { return value; });
}

}  // namespace tondo
