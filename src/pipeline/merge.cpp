#include "pipeline/merge.hpp"

#include "math/rows.hpp"

namespace tondo::gl {
namespace {

constexpr std::array all_channels{true, true, true, true};

TONDO_KERNEL Floats extreme(Floats a, Floats b, bool is_largest) { return is_largest ? max(a, b) : min(a, b); }
TONDO_KERNEL Vec3<Floats> extreme(const Vec3<Floats>& a, const Vec3<Floats>& b, bool is_largest) {
    return {extreme(a.x, b.x, is_largest), extreme(a.y, b.y, is_largest), extreme(a.z, b.z, is_largest)};
}

/// `Value` is the red, green and blue of the parties to a blend, or their alpha.
template <class Value>
struct BlendInputs {
    Value source, source_alpha, target, target_alpha, constant;

    TONDO_KERNEL Value weighted(const Value& value, BlendFactor factor) const {
        switch (factor) {
            case BlendFactor::zero:
                return Value{};
            case BlendFactor::source_color:
                return value * source;
            case BlendFactor::one_minus_source_color:
                return value - value * source;
            case BlendFactor::source_alpha:
                return value * source_alpha;
            case BlendFactor::one_minus_source_alpha:
                return value - value * source_alpha;
            case BlendFactor::target_color:
                return value * target;
            case BlendFactor::one_minus_target_color:
                return value - value * target;
            case BlendFactor::target_alpha:
                return value * target_alpha;
            case BlendFactor::one_minus_target_alpha:
                return value - value * target_alpha;
            case BlendFactor::constant_color:
                return value * constant;
            case BlendFactor::one_minus_constant_color:
                return value - value * constant;
            default:
                return value;
        }
    }

    TONDO_KERNEL Value blend(const BlendRule& rule) const {
        if (rule.equation == BlendEquation::min) return extreme(source, target, false);
        if (rule.equation == BlendEquation::max) return extreme(source, target, true);
        const Value fresh = weighted(source, rule.source);
        const Value old = weighted(target, rule.target);
        if (rule.equation == BlendEquation::add) return fresh + old;
        return rule.equation == BlendEquation::subtract ? fresh - old : old - fresh;
    }
};

struct Merging {
    Format format;
    const Blend* blend;  ///< Null for none.
    std::array<bool, 4> writes_channel;
    int given_channels;  ///< By the shader.
};

TONDO_KERNEL Vec4<Floats> combine(const Merging& how, Vec4<Floats> color, const Vec4<Floats>& target) {
    if (how.blend != nullptr && !is_integer(how.format)) {
        if (has_byte_channels(how.format))
            color = {saturate(color.x), saturate(color.y), saturate(color.z), saturate(color.w)};
        const Blend& blend = *how.blend;
        const Vec4<Floats> constant = spread<Floats>(blend.constant);
        const Vec3<Floats> rgb =
            BlendInputs{color.xyz(), splat(color.w), target.xyz(), splat(target.w), constant.xyz()}.blend(blend.color);
        color = {rgb.x, rgb.y, rgb.z, BlendInputs{color.w, color.w, target.w, target.w, constant.w}.blend(blend.alpha)};
    }
    const auto [red, green, blue, alpha] = how.writes_channel;
    return {red ? color.x : target.x, green ? color.y : target.y, blue ? color.z : target.z,
            alpha ? color.w : target.w};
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

/// Where a vector of fragments lies in a surface.
class TexelAccess {
public:
    TONDO_KERNEL TexelAccess(const Surface& surface, Format format) : surface_(surface), words_(texel_words(format)) {}

    TONDO_KERNEL Vec4<Floats> read(const FragmentPixels& pixels) const {
        if (!moves_as_block(pixels)) return Gather<Ints>(offsets(pixels)).floats(surface_.corner);
        return {float_from_bits(reordered(pixels, load_block<std::int32_t>(block(pixels), pitch()))), 0, 0, 0};
    }

    TONDO_KERNEL void write(const FragmentPixels& pixels, const Vec4<Floats>& words) const {
        if (!moves_as_block(pixels)) return scatter(surface_.corner, offsets(pixels), words, words_, pixels.lanes);
        store_block<std::int32_t>(block(pixels), pitch(), reordered(pixels, float_bits(words.x)));
    }

private:
    TONDO_KERNEL bool moves_as_block(const FragmentPixels& pixels) const {
        return pixels.is_whole_block && words_ == 1;
    }
    TONDO_KERNEL Ints offsets(const FragmentPixels& pixels) const {
        return (pixels.pixel.y * surface_.pitch + pixels.pixel.x) * words_;
    }
    TONDO_KERNEL float* block(const FragmentPixels& pixels) const {
        return surface_.corner + (pixels.corner.y * surface_.pitch + pixels.corner.x);
    }
    TONDO_KERNEL std::ptrdiff_t pitch() const { return surface_.pitch * std::ptrdiff_t{sizeof(float)}; }
    TONDO_KERNEL static Ints reordered(const FragmentPixels& pixels, Ints values) {
        return pixels.is_in_quad_order ? in_quads(values) : values;
    }

    Surface surface_;
    int words_;
};

// All texels are read first, so that the processor has other vectors to work on while one waits.
TONDO_KERNEL void merge_batch(const Merging& how, const ColorOutput& output, SlotArray& outputs,
                              std::span<const FragmentPixels> batch, const Surface& surface) {
    const int count = static_cast<int>(batch.size());
    const TexelAccess access(surface, how.format);
    const bool reads_target = how.blend != nullptr || how.writes_channel != all_channels;
    std::array<Vec4<Floats>, SlotArray::max_vectors> texels;
    for (int vector = 0; reads_target && vector < count; ++vector) texels[vector] = access.read(batch[vector]);
    for (int vector = 0; vector < count; ++vector) {
        const auto channel = [&](int index, float otherwise) {
            return index < how.given_channels ? outputs.vector(vector).real(output.slot + index) : Floats(otherwise);
        };
        const Vec4<Floats> color{channel(0, 0), channel(1, 0), channel(2, 0),
                                 channel(3, output.is_integer ? float_from_bits(1) : 1)};
        access.write(
            batch[vector],
            encode_texels(how.format,
                          reads_target ? combine(how, color, decode_texels(how.format, texels[vector])) : color));
    }
}

}  // namespace

void merge_colors(const Draw& draw, const ColorOutput& output, SlotArray& outputs,
                  std::span<const FragmentPixels> batch, const Surface& surface) {
    // The usual states are compiled as constants, which leaves few of the branches.
    static constexpr Blend over;
    static constexpr Blend over_in_all_channels{over.color, over.color};
    if (surface.format == Format::rgba8 && draw.writes_channel == all_channels && output.channels == 4) {
        const auto merge = [&](const Blend* blend) __attribute__((always_inline)) {
            merge_batch({Format::rgba8, blend, all_channels, 4}, output, outputs, batch, surface);
        };
        if (!draw.blend) return merge(nullptr);
        if (draw.blend == over) return merge(&over);
        if (draw.blend == over_in_all_channels) return merge(&over_in_all_channels);
    }
    merge_batch({surface.format, draw.blend ? &*draw.blend : nullptr, draw.writes_channel, output.channels}, output,
                outputs, batch, surface);
}

}  // namespace tondo::gl
