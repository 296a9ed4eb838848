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
    std::size_t word_total = 0;               ///< That may be read.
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

/// The four texels around a place in one level.
template <IntLane Int>
struct TexelQuad {
    Int top, bottom;  ///< The offsets, in texels, of the left ones.
    Pair<Int> across, down;
};

/// `uv` is within the unit square. Lanes of `nearest` take one texel instead of four.
template <Lane Float, class Int>
TONDO_KERNEL TexelQuad<Int> find_quad(const TextureStack& stack, Int level, const Vec2<Float>& uv,
                                      MaskOf<Float> nearest) {
    constexpr int one = 1 << 15;
    const Int width = max(Int(stack.size.width) >> level, 1);
    const Int height = max(Int(stack.size.height) >> level, 1);
    Int x = to_int(uv.x * to_float(width << 15) + 0.5F * one);
    Int y = to_int(uv.y * to_float(height << 15) + 0.5F * one);
    if (any(nearest)) {
        x = select(nearest, min(x + one / 2, width << 15) & -one, x);
        y = select(nearest, min(y + one / 2, height << 15) & -one, y);
    }
    const Int pitch = width + 2;
    const Int top = look_up(stack.level_starts, level) + (y >> 15) * pitch + (x >> 15);
    return {top, top + pitch, Pair<Int>::both(x & (one - 1)), Pair<Int>::both(y & (one - 1))};
}

/// `top` and `bottom` each begin with the words of two texels that are side by side.
template <TexelWords Words, Lane Float, class Int = IntOf<Float>>
TONDO_KERNEL WideTexel<Float> filter_pairs(const Vec4<Int>& top, const Vec4<Int>& bottom, const Pair<Int>& across,
                                           const Pair<Int>& down) {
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

template <TexelWords Words, Lane Float>
TONDO_KERNEL WideTexel<Float> filter_quad(const TextureStack& stack, const TexelQuad<IntOf<Float>>& quad) {
    using Int = IntOf<Float>;
    constexpr int shift = word_count(Words) - 1;
    return filter_pairs<Words, Float>(Gather<Int>(quad.top << shift).ints(stack.texels),
                                      Gather<Int>(quad.bottom << shift).ints(stack.texels), quad.across, quad.down);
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

}  // namespace detail

/// Where a footprint is read, and with what weights. Finding these for many points before filtering any lets their
/// texels come from memory at the same time.
template <Lane Float>
struct Taps {
    TexelQuad<IntOf<Float>> finer, coarser;
    Pair<IntOf<Float>> to_coarser;
    bool has_coarser;
};

/// Follows the stack's sampler. Any coordinates are safe.
template <Lane Float>
TONDO_SHARED void find_taps(const TextureStack& stack, const Footprint<Float>& at, Taps<Float>& taps) {
    using Int = IntOf<Float>;
    const Sampler& sampler = stack.sampler;
    const Vec2<Float> uv{detail::wrap(at.uv.x, sampler.wrap_u), detail::wrap(at.uv.y, sampler.wrap_v)};
    const Float detail = clamp(detail::level_of_detail(stack.size, at), 0, 16);
    const MaskOf<Float> magnified = detail == 0;
    const MaskOf<Float> nearest = (magnified && MaskOf<Float>(sampler.magnify == Filter::nearest)) ||
                                  (!magnified && MaskOf<Float>(sampler.minify == Filter::nearest));

    Float place = min(detail, to_float(stack.level_count - 1));
    if (sampler.mip == MipFilter::nearest) place = floor(place + 0.5F);
    const Int fixed_place = to_int(place * 32768);
    const Int to_coarser = fixed_place & 32767;
    const auto find = [&](Int level, TexelQuad<Int>& quad) __attribute__((always_inline)) {
        quad = find_quad(stack, level, uv, nearest);
        if constexpr (std::same_as<Float, TwinFloats>) {
            const int shift = word_count(stack.words) - 1;
            prefetch(stack.texels, quad.top << shift);
            prefetch(stack.texels, quad.bottom << shift);
        }
    };
    find(fixed_place >> 15, taps.finer);
    taps.has_coarser = any(to_coarser > 0);
    if (!taps.has_coarser) return;
    find((fixed_place + 32767) >> 15, taps.coarser);
    taps.to_coarser = Pair<Int>::both(to_coarser);
}

/// Colours are decoded before they are filtered.
template <Lane Float>
TONDO_SHARED Texel<Float> filter_taps(const TextureStack& stack, const Taps<Float>& taps) {
    return with_words(stack.words, [&]<TexelWords Words>() {
        WideTexel<Float> texel = filter_quad<Words, Float>(stack, taps.finer);
        if (taps.has_coarser) {
            const WideTexel<Float> coarser = filter_quad<Words, Float>(stack, taps.coarser);
            texel = {mix(texel.color, coarser.color, taps.to_coarser), mix(texel.data, coarser.data, taps.to_coarser)};
        }
        return texel.fractions();
    });
}

#if TONDO_HAS_VECTORS
extern template void find_taps(const TextureStack&, const Footprint<Floats>&, Taps<Floats>&);
extern template void find_taps(const TextureStack&, const Footprint<TwinFloats>&, Taps<TwinFloats>&);
extern template Texel<Floats> filter_taps(const TextureStack&, const Taps<Floats>&);
extern template Texel<TwinFloats> filter_taps(const TextureStack&, const Taps<TwinFloats>&);
#endif

}  // namespace tondo
