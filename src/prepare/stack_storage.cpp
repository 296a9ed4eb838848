#include "prepare/stack_storage.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// Copies `Count` bytes of each RGBA pixel, from `rgba` on, to texels that are `stride` bytes apart.
template <int Count>
void copy_channels(const std::uint8_t* rgba, int width, std::uint8_t* texels, std::ptrdiff_t stride) {
#pragma GCC unroll 4
    for (std::ptrdiff_t x = 0; x < width; ++x) std::memcpy(texels + x * stride, rgba + 4 * x, Count);
}

/// Scales each encoded normal to unit length, so that its z can be had from x and y.
Buffer<std::int32_t> unit_normals(std::span<const std::uint8_t> rgba) {
    Buffer<std::int32_t> pixels(rgba.size() / 4 + lane_count);
    std::memcpy(pixels.data(), rgba.data(), rgba.size());
    for (std::size_t x = 0; x < rgba.size() / 4; x += lane_count) {
        const Vec3<Floats> encoded = WideChannels<Ints>::from_linear(load(&pixels[x])).fractions().xyz();
        const Vec3<Floats> normal = unit(encoded - 0.5F) * 0.5F + 0.5F;
        store(&pixels[x], linear_level(normal.x) | linear_level(normal.y) << 8);
    }
    return pixels;
}

}  // namespace

StackStorage::StackStorage(Size size, TexelWords words, bool repeats_u, bool repeats_v)
    : stack_{.words = words, .size = size}, repeats_u_(repeats_u), repeats_v_(repeats_v) {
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
    const int width = stack_.size.width;
    const std::ptrdiff_t stride = std::ptrdiff_t{4} * word_count(stack_.words);
    auto* const color = reinterpret_cast<std::uint8_t*>(texel(0, 0, y));
    std::uint8_t* const data = color + stride - 4;
    switch (map) {
        case Map::emission:
            copy_channels<3>(rgba.data(), width, color, stride);
            break;
        case Map::occlusion:
            copy_channels<1>(rgba.data(), width, color + 3, stride);
            break;
        case Map::normal:
        case Map::coat_normal:
            copy_channels<2>(reinterpret_cast<const std::uint8_t*>(unit_normals(rgba).data()), width, data, stride);
            break;
        case Map::metallic_roughness:
            copy_channels<2>(rgba.data() + 1, width, data + 2, stride);
            break;
        default:
            copy_channels<4>(rgba.data(), width, color, stride);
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
    std::int32_t* next = texel(level, 0, y);
    for (int x = 0; x < width; x += lane_count) {
        const Vec2<Floats> uv{saturate((to_float(lane_indices() + x) + 0.5F) / to_float(width)),
                              (to_float(y) + 0.5F) / to_float(height)};
        const auto [color, data] =
            filter_quad<Words, Floats>(stack_, find_quad(stack_, Ints(level - 1), uv, Mask(false))).fractions();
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
