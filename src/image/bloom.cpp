#include "image/bloom.hpp"

#include <algorithm>
#include <vector>

#include "base/parallel.hpp"
#include "image/blur.hpp"
#include "math/lanes.hpp"

namespace tondo {
namespace {

/// One pixel, as a vector of the compiler's own.
using Rgba [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = float;

Rgba* row_of(Image<float>& picture, int y) { return reinterpret_cast<Rgba*>(picture.at(0, y)); }
const Rgba* row_of(const Image<float>& picture, int y) { return reinterpret_cast<const Rgba*>(picture.at(0, y)); }
TONDO_KERNEL float brightest_of(Rgba pixel) { return max(max(pixel[0], pixel[1]), pixel[2]); }

TONDO_KERNEL Rgba bright_part(Rgba pixel, float threshold) {
    const float brightest = brightest_of(pixel);
    return brightest > threshold ? pixel * (1 - threshold / brightest) : Rgba{};
}

/// The mean of `take(pixel)` over each square of `Factor` pixels a side.
template <int Factor, class Take>
Image<float> shrunk(const Image<float>& picture, const Take& take) {
    const auto [width, height] = picture.size;
    Image<float> small({(width + Factor - 1) / Factor, (height + Factor - 1) / Factor}, 4);
    parallel_ranges(small.size.height, 8, [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<int>(begin); std::cmp_less(y, end); ++y) {
            const Rgba* rows[Factor];
            for (int row = 0; row < Factor; ++row) rows[row] = row_of(picture, min(Factor * y + row, height - 1));
            for (int x = 0; x < small.size.width; ++x) {
                Rgba sum{};
#pragma GCC unroll 16
                for (int at = 0; at < Factor * Factor; ++at)
                    sum += take(rows[at / Factor][min(Factor * x + at % Factor, width - 1)]);
                row_of(small, y)[x] = sum * (1.F / (Factor * Factor));
            }
        }
    });
    return small;
}

/// Replaces each pixel of `picture` by `combine(pixel, value)`, with the value filtered from `small`, which `shrunk`
/// made.
template <int Factor, class Combine>
void add_enlarged(Image<float>& picture, const Image<float>& small, const Combine& combine) {
    const auto [width, height] = small.size;
    parallel_ranges(picture.size.height, 16, [&](std::size_t begin, std::size_t end) {
        Image<float> buffer({width + 2, 1}, 4);
        Rgba* const line = row_of(buffer, 0);
        for (auto y = static_cast<int>(begin); std::cmp_less(y, end); ++y) {
            const float place = clamp((to_float(y) + 0.5F) / Factor - 0.5F, 0, to_float(height - 1));
            const Rgba* const above = row_of(small, to_int(place));
            const Rgba* const below = row_of(small, min(to_int(place) + 1, height - 1));
            const float down = place - floor(place);
            for (int x = 0; x < width; ++x) line[x + 1] = above[x] + (below[x] - above[x]) * down;
            line[0] = line[1];
            line[width + 1] = line[width];

            Rgba* const pixels = row_of(picture, y);
            for (int x = 0, count = picture.size.width; x < count; ++x) {
                const unsigned shifted = x + Factor / 2;
                const Rgba* const pair = line + shifted / Factor;
                pixels[x] = combine(pixels[x], pair[0] + (pair[1] - pair[0]) *
                                                             ((static_cast<float>(shifted % Factor) + 0.5F) / Factor));
            }
        }
    });
}

/// Turns a picture into the mean of `levels` blurs of it, each twice as wide as the last.
void spread(Image<float>& picture, int levels) {
    gaussian_blur(picture, 3);
    if (levels == 1) return;
    Image<float> wider = shrunk<2>(picture, [](Rgba pixel) { return pixel; });
    spread(wider, levels - 1);
    add_enlarged<2>(picture, wider,
                    [share = 1 / to_float(levels)](Rgba own, Rgba rest) { return rest + (own - rest) * share; });
}

}  // namespace

void keep_bright(const Image<float>& picture, float threshold, Image<float>& bright) {
    bright.reshape(picture.size, 4);
    parallel_for(picture.size.height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < picture.size.width; ++x) {
            row_of(bright, y)[x] = bright_part(row_of(picture, y)[x], threshold);
            bright.at(x, y)[3] = picture.at(x, y)[3];
        }
    });
}

void add_bloom(Image<float>& picture, float threshold, float strength) {
    Image<float> glow = shrunk<4>(picture, [threshold](Rgba pixel) { return bright_part(pixel, threshold); });
    spread(glow, max(1, std::bit_width(static_cast<unsigned>(min(glow.size.width, glow.size.height))) - 4));
    for (int y = 0; y < glow.size.height; ++y) {
        for (Rgba* pixel = row_of(glow, y); pixel != row_of(glow, y + 1); ++pixel) {
            *pixel *= strength;
            (*pixel)[3] = min(brightest_of(*pixel), 1.F);
        }
    }
    add_enlarged<4>(picture, glow,
                    [](Rgba pixel, Rgba light) { return pixel + light * (1 - pixel * Rgba{0, 0, 0, 1}); });
}

}  // namespace tondo
