#include "pipeline/merge.hpp"

#include "math/rows.hpp"

namespace tondo::gl {
namespace {

constexpr std::array all_channels{true, true, true, true};

/// One channel of each party to a blend, and their alphas.
struct BlendInputs {
    Floats source, source_alpha, target, target_alpha, constant;

    /// The factors come in pairs, of which the second is one minus the first.
    TONDO_KERNEL Floats factor(BlendFactor which) const {
        const std::array<Floats, 6> firsts{0, source, source_alpha, target, target_alpha, constant};
        const auto number = static_cast<std::size_t>(which);
        return number % 2 == 0 ? firsts[number / 2] : 1 - firsts[number / 2];
    }

    TONDO_KERNEL Floats blend(const BlendRule& rule) const {
        if (rule.equation == BlendEquation::min) return min(source, target);
        if (rule.equation == BlendEquation::max) return max(source, target);
        const Floats fresh = source * factor(rule.source);
        const Floats old = target * factor(rule.target);
        return rule.equation == BlendEquation::add        ? fresh + old
               : rule.equation == BlendEquation::subtract ? fresh - old
                                                          : old - fresh;
    }
};

Vec4<Floats> combine(const Draw& draw, Format format, Vec4<Floats> source, const Vec4<Floats>& target) {
    if (has_byte_channels(format)) source = {saturate(source.x), saturate(source.y), saturate(source.z), saturate(source.w)};
    const Blend blend = draw.blend.value_or(Blend{});
    const auto channel = [&](int index, Floats fresh, Floats old, float constant) __attribute__((always_inline)) {
        if (!draw.writes_channel[index]) return old;
        if (!draw.blend || is_integer(format)) return fresh;
        return BlendInputs{fresh, source.w, old, target.w, constant}.blend(index == 3 ? blend.alpha : blend.color);
    };
    return {channel(0, source.x, target.x, blend.constant.x), channel(1, source.y, target.y, blend.constant.y),
            channel(2, source.z, target.z, blend.constant.z), channel(3, source.w, target.w, blend.constant.w)};
}

TONDO_KERNEL void scatter(float* first, Ints offsets, const Vec4<Floats>& words, int word_count, LaneBits lanes) {
    const LaneArray<std::int32_t> at = offsets;
    if (word_count == 1) {
        const LaneArray<float> values = words.x;
        for_each_lane(lanes, [&](int lane) { first[at[lane]] = values[lane]; });
        return;
    }
    std::array<float, std::size_t{4} * lane_count> texels;
    store_rows(texels.data(), 4, words);
    for_each_lane(lanes, [&](int lane) { std::memcpy(first + at[lane], &texels[4 * lane], 4 * sizeof(float)); });
}

}  // namespace

void merge_color(const Draw& draw, const ColorOutput& output, const VectorSlots& outputs, const FragmentPixels& pixels,
                 const Surface& surface) {
    const auto channel = [&](int index, float otherwise) {
        return index < output.channels ? outputs.real(output.slot + index) : Floats(otherwise);
    };
    Vec4<Floats> color{channel(0, 0), channel(1, 0), channel(2, 0), channel(3, output.is_integer ? float_from_bits(1) : 1)};
    const int words = texel_words(surface.format);
    const Ints offsets = (pixels.pixel.y * surface.pitch + pixels.pixel.x) * words;
    const bool moves_as_block = pixels.is_whole_block && words == 1;
    float* const block = surface.corner + first_lane(offsets);
    const std::ptrdiff_t pitch = surface.pitch * std::ptrdiff_t{sizeof(float)};
    const auto reordered = [&](Ints values) { return pixels.is_in_quad_order ? in_quads(values) : values; };

    if (draw.blend || std::bit_cast<std::uint32_t>(draw.writes_channel) != std::bit_cast<std::uint32_t>(all_channels)) {
        const Vec4<Floats> stored = moves_as_block
                                        ? Vec4<Floats>{float_from_bits(reordered(load_block<std::int32_t>(block, pitch))), 0, 0, 0}
                                        : Gather<Ints>(offsets).floats(surface.corner);
        color = combine(draw, surface.format, color, decode_texels(surface.format, stored));
    }
    const Vec4<Floats> encoded = encode_texels(surface.format, color);
    if (moves_as_block) {
        store_block<std::int32_t>(block, pitch, reordered(float_bits(encoded.x)));
    } else {
        scatter(surface.corner, offsets, encoded, words, pixels.lanes);
    }
}

}  // namespace tondo::gl
