#include "render/palettes.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "image/decode.hpp"
#include "image/over_white.hpp"
#include "math/color.hpp"

namespace tondo {
namespace {

ColorCounts counts_of(const Image<std::uint8_t>& picture) {
    ColorCounts counts;
    counts.add(picture);
    return counts;
}

/// Makes each pixel clear or opaque, and says whether any is clear.
bool round_alpha(Image<std::uint8_t>& picture) {
    bool has_clear = false;
    for (std::size_t alpha = 3; alpha < picture.values.size(); alpha += 4) {
        has_clear |= picture.values[alpha] < 128;
        picture.values[alpha] = picture.values[alpha] < 128 ? 0 : 255;
    }
    return has_clear;
}

}  // namespace

PackedColor packed_color(const Color& color) {
    return pack_bytes(srgb_level(color.rgb.x), srgb_level(color.rgb.y), srgb_level(color.rgb.z), 255);
}

Palette given_palette(const Options& options) {
    Palette palette;
    if (!options.palette) return palette;
    if (const auto* const list = std::get_if<ColorList>(&*options.palette))
        std::ranges::transform(list->colors, std::back_inserter(palette), packed_color);
    if (const auto* const path = std::get_if<std::filesystem::path>(&*options.palette)) {
        const SharedBytes file = read_file(*path);
        palette = choose_palette(counts_of(within(path->string(), [&] { return decode_image(file.bytes); })),
                                 largest_palette);
    }
    return palette;
}

Palette chosen_palette(const ColorCounts& counts, const Options& options) {
    const int* const size = options.palette ? std::get_if<int>(&*options.palette) : nullptr;
    return choose_palette(counts, size != nullptr ? *size : largest_palette);
}

IndexedImage reduce_colors(Image<std::uint8_t> picture, const Options& options) {
    Palette palette = given_palette(options);
    if (palette.empty()) {
        palette = chosen_palette(counts_of(picture), options);
    } else if (std::ranges::all_of(palette, [](PackedColor color) { return color >> 24U == 255; })) {
        if (palette.size() == largest_palette) picture = over_white(std::move(picture));
        if (round_alpha(picture)) palette.push_back(0);
    }
    return index_colors(picture, std::move(palette), options.dither.value_or(Dither::diffusion));
}

}  // namespace tondo
