#pragma once

// Between the words that a texture stores and the values that shaders see. Integers travel in the bits of floats.

#include "math/color.hpp"
#include "tondo/pipeline_data.hpp"

namespace tondo::gl {

constexpr int texel_words(Format format) { return format == Format::rgba32f || format == Format::rgba32i ? 4 : 1; }
constexpr bool has_byte_channels(Format format) { return format == Format::rgba8 || format == Format::srgb8_alpha8; }
constexpr bool is_integer(Format format) { return format == Format::rgba32i || format == Format::stencil8; }
constexpr int channel_count(Format format) { return has_byte_channels(format) ? 4 : texel_words(format); }

/// Only the first `texel_words` matter.
template <Lane Float>
TONDO_KERNEL Vec4<Float> decode_texels(Format format, const Vec4<Float>& words) {
    if (format == Format::rgba8) return WideChannels<IntOf<Float>>::from_linear(float_bits(words.x)).fractions();
    if (format == Format::srgb8_alpha8) return WideChannels<IntOf<Float>>::from_srgb(float_bits(words.x)).fractions();
    if (texel_words(format) == 4) return words;
    return {words.x, 0, 0, is_integer(format) ? float_from_bits(IntOf<Float>(1)) : Float(1)};
}

TONDO_KERNEL Vec4<Floats> encode_texels(Format format, const Vec4<Floats>& values) {
    if (!has_byte_channels(format)) return values;
    const auto level = [&](Floats value) { return format == Format::rgba8 ? linear_level(value) : srgb_level(value); };
    return {float_from_bits(pack_bytes(level(values.x), level(values.y), level(values.z), linear_level(values.w))), 0,
            0, 0};
}

template <class Vector>
TONDO_KERNEL auto passes(Compare compare, Vector fresh, Vector stored) -> decltype(fresh < stored) {
    switch (compare) {
        case Compare::less:
            return fresh < stored;
        case Compare::equal:
            return fresh == stored;
        case Compare::less_equal:
            return fresh <= stored;
        case Compare::greater:
            return fresh > stored;
        case Compare::not_equal:
            return fresh != stored;
        case Compare::greater_equal:
            return fresh >= stored;
        default:
            return decltype(fresh < stored)(compare == Compare::always);
    }
}

}  // namespace tondo::gl
