#include "formats/vertex_colors.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "math/srgb.hpp"

namespace tondo {

void decode_display_colors(std::span<Vec4f> colors) {
    float highest = 0;
    float highest_alpha = 0;
    for (const Vec4f& color : colors) {
        highest = std::max({highest, color.x, color.y, color.z});
        highest_alpha = std::max(highest_alpha, color.w);
    }
    // Rounding takes some a little above 1.
    const auto top_of = [](float value) { return value > 1.5F ? 255.F : 1.F; };
    const auto share = [](float value, float top) { return value > 0 ? std::min(value / top, 1.F) : 0; };
    const auto linear = [&](float value) {
        return static_cast<float>(exact_linear_from_srgb(share(value, top_of(highest))));
    };
    const Vec4f grey = Material().base_color;
    parallel_ranges(colors.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
        for (Vec4f& color : colors.subspan(begin, end - begin)) {
            const float alpha = std::isnan(color.w) || highest_alpha == 0 ? 1 : share(color.w, top_of(highest_alpha));
            color = std::isnan(color.x) ? grey : Vec4f{linear(color.x), linear(color.y), linear(color.z), alpha};
        }
    });
}

Material material_for_colors(const Primitive& primitive) {
    const bool is_clear = std::ranges::any_of(primitive.colors, [](const Vec4f& color) { return color.w < 1; });
    return {.base_color = {1, 1, 1, 1}, .alpha_mode = is_clear ? AlphaMode::blend : AlphaMode::opaque};
}

}  // namespace tondo
