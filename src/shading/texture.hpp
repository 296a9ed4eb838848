#pragma once

// Mip-mapped texture filtering, in 16-bit integers.

#include "math/color.hpp"
#include "tondo/material.hpp"

namespace tondo {

/// A texel is one or two words of four bytes. In a colour word, the first three are sRGB; the rest is linear.
enum class TexelWords : std::uint8_t { color, data, color_and_data };

constexpr int word_count(TexelWords words) { return words == TexelWords::color_and_data ? 2 : 1; }

/// Calls `work<words>()`.
template <class Work>
TONDO_KERNEL auto with_words(TexelWords words, const Work& work) {
    if (words == TexelWords::color) return work.template operator()<TexelWords::color>();
    if (words == TexelWords::data) return work.template operator()<TexelWords::data>();
    return work.template operator()<TexelWords::color_and_data>();
}

/// Maps of one size that are read at the same place, interleaved so that one address serves all. Each level is stored
/// by rows, inside a border one texel wide that continues it as the sampler wraps.
struct TextureStack {
    const std::int32_t* texels = nullptr;
    TexelWords words = TexelWords::color;
    Sampler sampler;
    Size size;
    int level_count = 0;
    SmallTable<std::int32_t> level_starts{};  ///< In texels, of the border's corner.
};

/// Texture coordinates, and how they change from one pixel to the next.
template <Lane Float>
struct Footprint {
    Vec2<Float> uv, per_x, per_y;
};

/// Both words in linear values. One that the stack lacks is unspecified.
template <Lane Float>
struct Texel {
    Vec4<Float> color, data;
};

template <Lane Float>
struct WideTexel {
    WideChannels<IntOf<Float>> color, data;

    TONDO_KERNEL Texel<Float> fractions() const { return {color.fractions(), data.fractions()}; }
};

/// `uv` is within the unit square. Lanes of `nearest` take one texel instead of four.
template <TexelWords Words, Lane Float, class Int, class Condition>
TONDO_KERNEL WideTexel<Float> filter_level(const TextureStack& stack, Int level, const Vec2<Float>& uv,
                                           Condition nearest) {
    constexpr int words = word_count(Words);
    constexpr int one = 1 << 15;
    const Int width = max(Int(stack.size.width) >> level, 1);
    const Int height = max(Int(stack.size.height) >> level, 1);
    Int x = to_int(uv.x * to_float(width << 15) + one / 2);
    Int y = to_int(uv.y * to_float(height << 15) + one / 2);
    if (any(nearest)) {
        x = select(nearest, min(x + one / 2, width << 15) & -one, x);
        y = select(nearest, min(y + one / 2, height << 15) & -one, y);
    }
    const Pair<Int> across = Pair<Int>::both(x & (one - 1));
    const Pair<Int> down = Pair<Int>::both(y & (one - 1));

    const Int pitch = width + 2;
    const Int corner = look_up(stack.level_starts, level) + (y >> 15) * pitch + (x >> 15);
    const Vec4<Int> top = Gather<Int>(corner << (words - 1)).ints(stack.texels);
    const Vec4<Int> bottom = Gather<Int>((corner + pitch) << (words - 1)).ints(stack.texels);

    const auto bilinear = [&](auto widen, Int top_left, Int top_right, Int bottom_left, Int bottom_right)
                              __attribute__((always_inline)) {
                                  return mix(mix(widen(top_left), widen(top_right), across),
                                             mix(widen(bottom_left), widen(bottom_right), across), down);
                              };
    constexpr auto srgb = [](Int bytes) __attribute__((always_inline)) { return WideChannels<Int>::from_srgb(bytes); };
    constexpr auto linear = [](Int bytes)
                                __attribute__((always_inline)) { return WideChannels<Int>::from_linear(bytes); };
    if constexpr (Words == TexelWords::color_and_data) {
        return {bilinear(srgb, top.x, top.z, bottom.x, bottom.z), bilinear(linear, top.y, top.w, bottom.y, bottom.w)};
    } else if constexpr (Words == TexelWords::color) {
        const WideChannels<Int> color = bilinear(srgb, top.x, top.y, bottom.x, bottom.y);
        return {color, color};
    } else {
        const WideChannels<Int> data = bilinear(linear, top.x, top.y, bottom.x, bottom.y);
        return {data, data};
    }
}

namespace detail {

template <Lane Float>
TONDO_KERNEL Float wrap(Float coordinate, Wrap mode) {
    if (mode == Wrap::repeat) return saturate(coordinate - floor(coordinate));
    if (mode == Wrap::clamp) return saturate(coordinate);
    return saturate(abs(coordinate - 2 * floor(coordinate * 0.5F + 0.5F)));
}

/// OpenGL's level of detail: the base-2 logarithm of the longer side of the footprint, in texels.
template <Lane Float>
TONDO_KERNEL Float level_of_detail(Size size, const Footprint<Float>& at) {
    const auto length2 = [&](const Vec2<Float>& step) {
        return square(step.x * to_float(size.width)) + square(step.y * to_float(size.height));
    };
    return 0.5F * rough_log2(max(length2(at.per_x), length2(at.per_y)));
}

template <TexelWords Words, Lane Float>
TONDO_KERNEL Texel<Float> filter(const TextureStack& stack, const Footprint<Float>& at) {
    using Int = IntOf<Float>;
    const Sampler& sampler = stack.sampler;
    const Vec2<Float> uv{wrap(at.uv.x, sampler.wrap_u), wrap(at.uv.y, sampler.wrap_v)};
    const Float detail = clamp(level_of_detail(stack.size, at), 0, 16);
    const auto magnified = detail == 0;
    using Condition = std::remove_const_t<decltype(magnified)>;
    const Condition nearest = (magnified && Condition(sampler.magnify == Filter::nearest)) ||
                              (!magnified && Condition(sampler.minify == Filter::nearest));

    Float place = min(detail, to_float(stack.level_count - 1));
    if (sampler.mip == MipFilter::nearest) place = floor(place + 0.5F);
    const Int fixed_place = to_int(place * 32768);
    const Int level = fixed_place >> 15;
    const Int to_coarser = fixed_place & 32767;

    WideTexel<Float> texel = filter_level<Words>(stack, level, uv, nearest);
    if (any(to_coarser > 0)) {
        const WideTexel<Float> coarser = filter_level<Words>(stack, (fixed_place + 32767) >> 15, uv, nearest);
        const Pair<Int> weight = Pair<Int>::both(to_coarser);
        texel = {mix(texel.color, coarser.color, weight), mix(texel.data, coarser.data, weight)};
    }
    return texel.fractions();
}

}  // namespace detail

/// Filters as the stack's sampler says. Colours are decoded before they are filtered. Any coordinates are safe.
template <Lane Float>
Texel<Float> sample_texture(const TextureStack& stack, const Footprint<Float>& at) {
    return with_words(stack.words, [&]<TexelWords Words>() { return detail::filter<Words>(stack, at); });
}

extern template Texel<Floats> sample_texture(const TextureStack&, const Footprint<Floats>&);

}  // namespace tondo
