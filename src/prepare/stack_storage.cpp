#include "prepare/stack_storage.hpp"

#include "base/parallel.hpp"
#include "math/rows.hpp"

namespace tondo {
namespace {

/// Scales each encoded normal to unit length, so that its z can be had from x and y.
TONDO_KERNEL Ints unit_normals(Ints rgba) {
    const Vec3<Floats> normal = unit(WideChannels<Ints>::from_linear(rgba).fractions().xyz() - 0.5F) * 0.5F + 0.5F;
    return linear_level(normal.x) | linear_level(normal.y) << 8;
}

/// Replaces the `bits` of each texel's first or last word with those of `place(pixel)`.
template <class Place>
TONDO_KERNEL void merge_row(std::span<const std::uint8_t> rgba, std::int32_t* texels, int words, bool is_last,
                            std::uint32_t bits, const Place& place) {
    const Ints own(static_cast<std::int32_t>(bits));
    const Ints mask = words == 1 ? own : select((lane_indices() & 1) == (is_last ? 1 : 0), own, Ints(0));
    // A copy of a known length is a plain load or store.
    const auto merge = [&](std::size_t first, std::size_t count) __attribute__((always_inline)) {
        Ints pixels = 0;
        std::memcpy(&pixels.data, &rgba[4 * first], 4 * count);
        pixels = place(pixels);
        const auto put = [&](Ints fresh, std::size_t skipped) __attribute__((always_inline)) {
            if (skipped >= words * count) return;
            const std::size_t bytes = 4 * std::min<std::size_t>(words * count - skipped, lane_count);
            Ints kept = 0;
            std::memcpy(&kept.data, texels + words * first + skipped, count == lane_count ? sizeof kept : bytes);
            kept = (kept & ~mask) | (fresh & mask);
            std::memcpy(texels + words * first + skipped, &kept, count == lane_count ? sizeof kept : bytes);
        };
        put(words == 1 ? pixels : zip_lo(pixels, pixels), 0);
        put(zip_hi(pixels, pixels), lane_count);
    };
    const std::size_t width = rgba.size() / 4;
    const std::size_t whole = width - width % lane_count;
    for (std::size_t first = 0; first < whole; first += lane_count) merge(first, lane_count);
    if (whole < width) merge(whole, width - whole);
}

/// Of each square of four texels in two rows.
template <TexelWords Words>
TONDO_KERNEL WideTexel<Floats> mean_of_fours(const std::int32_t* top, const std::int32_t* bottom) {
    const auto pairs_in = [](const std::int32_t* row) __attribute__((always_inline)) -> Vec4<Ints> {
        const auto [even, odd] = unzip(load(row), load(row + lane_count));
        if constexpr (word_count(Words) == 1) return {even, odd, 0, 0};
        const auto [more_even, more_odd] = unzip(load(row + 2 * lane_count), load(row + 3 * lane_count));
        const auto [left_color, right_color] = unzip(even, more_even);
        const auto [left_data, right_data] = unzip(odd, more_odd);
        return {left_color, left_data, right_color, right_data};
    };
    const auto half = Pair<Ints>::both(1 << 14);
    return filter_pairs<Words, Floats>(pairs_in(top), pairs_in(bottom), half, half);
}

}  // namespace

StackStorage::StackStorage(Size size, TexelWords words, bool repeats_u, bool repeats_v)
    : stack_{.words = words, .size = size}, repeats_u_(repeats_u), repeats_v_(repeats_v), row_locks_(size.height) {
    stack_.level_count = std::bit_width(static_cast<unsigned>(std::max(size.width, size.height)));
    std::int32_t texel_count = 0;
    for (int level = 0; level < stack_.level_count; ++level) {
        stack_.level_starts[level] = texel_count;
        texel_count += (level_size(level).width + 2) * (level_size(level).height + 2);
    }
    constexpr std::size_t overread = 4;
    texels_.resize(static_cast<std::size_t>(texel_count) * word_count(words) + overread);
    stack_.texels = texels_.data();
    stack_.word_total = texels_.size();
}

Size StackStorage::level_size(int level) const {
    return {std::max(stack_.size.width >> level, 1), std::max(stack_.size.height >> level, 1)};
}

std::int32_t* StackStorage::texel(int level, int x, int y) {
    const std::ptrdiff_t index = stack_.level_starts[level] + (y + 1) * (level_size(level).width + 2) + x + 1;
    return texels_.data() + index * word_count(stack_.words);
}

void StackStorage::write_row(Map map, int y, std::span<const std::uint8_t> rgba) {
    // The maps of a stack share its words, and are decoded side by side.
    const std::scoped_lock lock(row_locks_[y]);
    const auto merge = [&](bool is_data, std::uint32_t bits, const auto& place) {
        merge_row(rgba, texel(0, 0, y), word_count(stack_.words), is_data, bits, place);
    };
    switch (map) {
        case Map::emission:
            return merge(false, 0x00FFFFFF, std::identity());
        case Map::occlusion:
            return merge(false, 0xFF000000, [](Ints pixels) { return pixels << 24; });
        case Map::normal:
        case Map::coat_normal:
            return merge(true, 0x0000FFFF, [](Ints pixels) { return unit_normals(pixels); });
        case Map::metallic_roughness:
            return merge(true, 0xFFFF0000, [](Ints pixels) { return pixels << 8; });
        default:
            return merge(false, 0xFFFFFFFF, std::identity());
    }
}

void StackStorage::make_border(int level) {
    const auto [width, height] = level_size(level);
    const int words = word_count(stack_.words);
    for (int y = 0; y < height; ++y) {
        std::copy_n(texel(level, repeats_u_ ? width - 1 : 0, y), words, texel(level, -1, y));
        std::copy_n(texel(level, repeats_u_ ? 0 : width - 1, y), words, texel(level, width, y));
    }
    std::copy_n(texel(level, -1, repeats_v_ ? height - 1 : 0), (width + 2) * words, texel(level, -1, -1));
    std::copy_n(texel(level, -1, repeats_v_ ? 0 : height - 1), (width + 2) * words, texel(level, -1, height));
}

/// A texel is the finer level filtered at its centre: the mean of four, where the sides are even.
template <TexelWords Words>
void StackStorage::shrink_row(int level, int y) {
    const auto [width, height] = level_size(level);
    const bool is_halved = level_size(level - 1) == Size{2 * width, 2 * height};
    std::int32_t* next = texel(level, 0, y);
    for (int x = 0; x < width; x += lane_count) {
        const Vec2<Floats> uv{saturate((to_float(lane_indices() + x) + 0.5F) / to_float(width)),
                              (to_float(y) + 0.5F) / to_float(height)};
        const auto [color, data] =
            (is_halved && width - x >= lane_count
                 ? mean_of_fours<Words>(texel(level - 1, 2 * x, 2 * y), texel(level - 1, 2 * x, 2 * y + 1))
                 : filter_quad<Words, Floats>(stack_, find_quad(stack_, Ints(level - 1), uv, Mask(false))))
                .fractions();
        const Ints colors =
            pack_bytes(srgb_level(color.x), srgb_level(color.y), srgb_level(color.z), linear_level(color.w));
        const Ints others =
            pack_bytes(linear_level(data.x), linear_level(data.y), linear_level(data.z), linear_level(data.w));
        const std::array<Ints, 2> words = Words == TexelWords::color_and_data
                                              ? std::array{zip_lo(colors, others), zip_hi(colors, others)}
                                              : std::array{Words == TexelWords::color ? colors : others, others};
        // A copy of a known length is a plain store.
        if (width - x >= lane_count) {
            std::memcpy(next, words.data(), word_count(Words) * sizeof(Ints));
        } else {
            std::memcpy(next, words.data(), sizeof(std::int32_t) * word_count(Words) * (width - x));
        }
        next += word_count(Words) * lane_count;
    }
}

void StackStorage::finish() {
    row_locks_ = std::vector<std::mutex>();
    make_border(0);
    for (int level = 1; level < stack_.level_count; ++level) {
        parallel_ranges(level_size(level).height, 64, [&](std::size_t begin, std::size_t end) {
            with_words(stack_.words, [&]<TexelWords Words>() {
                for (std::size_t y = begin; y < end; ++y) shrink_row<Words>(level, static_cast<int>(y));
            });
        });
        make_border(level);
    }
}

TextureStack StackStorage::view(const Sampler& sampler) const {
    TextureStack stack = stack_;
    stack.sampler = sampler;
    if (sampler.mip == MipFilter::off) stack.level_count = 1;
    return stack;
}

}  // namespace tondo
