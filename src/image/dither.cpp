#include <algorithm>

#include "base/parallel.hpp"
#include "image/palette_space.hpp"

namespace tondo {
namespace {

constexpr int no_index = -1;
/// Bands of rows are dithered in parallel. Diffusion starts some rows above each, so that no joint shows.
constexpr int dither_band = 128;
constexpr int diffusion_run_up = 16;
/// How much a change from one pixel to the next counts against an error that would be passed across it.
constexpr float detail_weight = 2;

/// The share of a pixel's error that is passed on. Without a loss, a colour beyond the palette's would pile it up. Many
/// colours leave faint bands, which a smaller share hides with less noise.
float diffused_share(const Palette& palette) { return palette.size() > 64 ? 0.75F : 0.9375F; }

/// Bayer's 8x8 matrix, between 0 and 1.
TONDO_KERNEL Floats bayer_threshold(Ints x, int y) {
    Ints rank = 0;
    for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (to_float(rank) + 0.5F) / 64;
}

class Indexer {
public:
    Indexer(const Image<std::uint8_t>& picture, IndexedImage& result)
        : picture_(picture), result_(result), nearest_(perceptual(result.palette)) {
        exact_.fill(no_index);
        for (std::size_t index = 0; index < result.palette.size(); ++index) {
            const std::size_t slot = slot_of(result.palette[index]);
            if (exact_[slot] == no_index) exact_[slot] = static_cast<int>(index);
        }
    }

    /// With `is_ordered`, each pixel gets one of two colours that lie on either side of its own, by a fixed pattern.
    void index_row(int y, bool is_ordered) const {
        for (int first = 0; first < picture_.size.width; first += lane_count) {
            const Ints x = lane_indices() + first;
            const Pixels pixels = read(x, y);
            Ints index = 0;
            if (!all(pixels.is_settled)) {
                const Vec4<Floats> color = perceptual(pixels.colors);
                index = nearest_.to(color);
                if (is_ordered) {
                    const Vec4<Floats> base = nearest_.point(index);
                    const Ints other = nearest_.to(color + (color - base), index);
                    const Vec4<Floats> step = nearest_.point(other) - base;
                    const Floats threshold = bayer_threshold(x, y);
                    const Floats needed = select(as_mask(other > index), threshold, 1 - threshold);
                    index = select(inner(color - base, step) > needed * inner(step, step), other, index);
                }
            }
            write(x, y, pixels, index, 0);
        }
    }

    /// Floyd and Steinberg 1976. Each lane has a row, and keeps two pixels behind the lane above, whose errors it
    /// needs.
    void diffuse(int top, int bottom) const {
        const int width = picture_.size.width;
        const float share = diffused_share(result_.palette) / 16;
        constexpr int lag = 2 * (lane_count - 1);
        // What the last lane passes down to the first, for each column from `-lag - 2`.
        std::vector<Vec4f> passed(width + 2 * lag + 4);
        for (int row = std::max(0, top - diffusion_run_up); row < bottom; row += lane_count) {
            const Ints y = lane_indices() + row;
            const Vec4<Floats> zero{0, 0, 0, 0};
            std::array errors{zero, zero, zero};  // Of the last three steps, the latest first.
            Vec4<Floats> previous = zero;
            for (int step = 0; step <= width + lag + 1; ++step) {
                std::array<Vec4f, lane_count + 1> rows{passed[step + lag + 2]};
                store_rows(&rows[1].x, 4, errors[0] * 3.F + errors[1] * 5.F + errors[2]);
                passed[step] = rows.back();
                const Vec4<Floats> from_above = Gather<Ints>(lane_indices() << 2).floats(rows.data());

                const Ints x = step - 2 * lane_indices();
                const Pixels pixels = read(x, y);
                Vec4<Floats> error = zero;
                Ints index = 0;
                if (!all(pixels.is_settled)) {
                    const Vec4<Floats> color = perceptual(pixels.colors);
                    const Vec4<Floats> owed = (from_above + errors[0] * 7.F) * share;
                    // Detail hides banding, so an error fades where the picture changes by more than it does.
                    const Vec4<Floats> change = color - std::exchange(previous, color);
                    const Floats size = inner(owed, owed);
                    const Vec4<Floats> wanted =
                        color + owed * (size / (size + inner(change, change) * detail_weight + 1e-12F));
                    index = nearest_.to(wanted);
                    error = (wanted - nearest_.point(index)) * select(pixels.is_settled, Floats(0), Floats(1));
                }
                errors = {error, errors[0], errors[1]};
                write(x, y, pixels, index, top);
            }
        }
    }

private:
    static constexpr int exact_bits = 11;

    struct Pixels {
        LaneBits inside;
        Ints colors;
        Ints exact;       ///< The index of that very colour, or `no_index`.
        Mask is_settled;  ///< It has one, or lies outside.
    };

    std::size_t slot_of(PackedColor color) const {
        std::size_t slot = hash_of_color(color, exact_bits);
        while (exact_[slot] != no_index && result_.palette[exact_[slot]] != color) slot = (slot + 1) % exact_.size();
        return slot;
    }

    TONDO_KERNEL Pixels read(Ints x, Ints y) const {
        const LaneBits inside = bits_of(x >= 0 && x < picture_.size.width && y < picture_.size.height);
        const LaneArray<std::int32_t> places = y * picture_.size.width + x;
        std::array<std::int32_t, lane_count> colors{};
        std::array<std::int32_t, lane_count> exact{};
        for_each_lane(inside, [&](int lane) {
            const PackedColor color = packed_at(picture_, places[lane]);
            colors[lane] = static_cast<std::int32_t>(color);
            exact[lane] = exact_[slot_of(color)];
        });
        return {inside, load(colors.data()), load(exact.data()), as_mask(load(exact.data()) != no_index)};
    }

    TONDO_KERNEL void write(Ints x, Ints y, const Pixels& pixels, Ints index, int first_row) const {
        const LaneArray<std::int32_t> places = y * picture_.size.width + x;
        const LaneArray<std::int32_t> indices = select(pixels.is_settled, pixels.exact, index);
        for_each_lane(pixels.inside & bits_of(y >= first_row), [&](int lane) {
            result_.indices.values[places[lane]] = static_cast<std::uint8_t>(indices[lane]);
        });
    }

    const Image<std::uint8_t>& picture_;
    IndexedImage& result_;
    NearestPoint nearest_;
    std::array<int, 1 << exact_bits> exact_{};
};

}  // namespace

IndexedImage index_colors(const Image<std::uint8_t>& picture, Palette palette, Dither dither) {
    IndexedImage result{{picture.size, 1}, std::move(palette)};
    const Indexer indexer(picture, result);
    parallel_ranges(picture.size.height, dither_band, [&](std::size_t top, std::size_t bottom) {
        if (dither == Dither::diffusion) return indexer.diffuse(static_cast<int>(top), static_cast<int>(bottom));
        for (std::size_t y = top; y < bottom; ++y) indexer.index_row(static_cast<int>(y), dither == Dither::ordered);
    });
    return result;
}

}  // namespace tondo
