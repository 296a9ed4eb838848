#include "pipeline/filter.hpp"

namespace tondo::gl {
namespace {

/// Weights are multiples of one over this, so that a texel's centre gives that texel alone in spite of rounding.
constexpr float weight_steps = 512;

struct Tap {
    TwinInts index;
    TwinMask is_border;
};

/// `texel` is a whole number.
TONDO_KERNEL Tap find_tap(TwinFloats texel, const TwinFloats& size, Edge edge) {
    const auto modulo = [&](const TwinFloats& period) { return texel - period * floor((texel + 0.5F) / period); };
    if (edge == Edge::next_face) return {to_int(clamp(texel, -1, size)), TwinMask(false)};
    if (edge == Edge::repeat) texel = modulo(size);
    if (edge == Edge::mirror) texel = size - 0.5F - abs(modulo(2 * size) + 0.5F - size);
    const TwinFloats inside = clamp(texel, 0, size - 1);
    return {to_int(inside), edge == Edge::border_color ? inside != texel : TwinMask(false)};
}

/// The two texels around a place, along one axis.
struct Span {
    std::array<Tap, 2> taps;
    TwinFloats to_second;
    int tap_count;

    TONDO_KERNEL Span(const TwinFloats& coordinate, const TwinInts& texels, int offset, Edge edge,
                      const TwinMask& nearest) {
        const TwinFloats size = to_float(texels);
        const TwinFloats place =
            coordinate * size + select(nearest, TwinFloats(0), TwinFloats(0.5F / weight_steps - 0.5F));
        const TwinFloats first = floor(place);
        to_second = select(nearest, TwinFloats(0), floor(saturate(place - first) * weight_steps) * (1 / weight_steps));
        tap_count = any(to_second > 0) ? 2 : 1;
        for (int tap = 0; tap < tap_count; ++tap) taps[tap] = find_tap(first + to_float(offset + tap), size, edge);
    }
};

/// `from` exactly where the weight is zero, even if `to` is not finite.
TONDO_KERNEL Vec4<TwinFloats> towards(const Vec4<TwinFloats>& from, const Vec4<TwinFloats>& to,
                                      const TwinFloats& weight) {
    const auto blend = [&](const TwinFloats& a, const TwinFloats& b) {
        return select(weight > 0, mix(a, b, weight), a);
    };
    return {blend(from.x, to.x), blend(from.y, to.y), blend(from.z, to.z), blend(from.w, to.w)};
}

}  // namespace

Vec4<TwinFloats> LevelFilter::at(const TexturePlace& place, const TwinInts& level, const TwinMask& nearest) const {
    const Vec2<TwinInts> size = storage.sizes(level);
    const Span across(place.uv.x, size.x, offset.x, edges.x, nearest);
    const Span down(place.uv.y, size.y, offset.y, edges.y, nearest);
    const auto texel = [&](const Tap& x, const Tap& y) __attribute__((always_inline)) {
        Vec4<TwinFloats> value = storage.fetch(level, place.face, x.index, y.index);
        if (const TwinMask is_border = x.is_border || y.is_border; any(is_border)) {
            const Vec4<TwinFloats> color = spread<TwinFloats>(border_color);
            value = {select(is_border, color.x, value.x), select(is_border, color.y, value.y),
                     select(is_border, color.z, value.z), select(is_border, color.w, value.w)};
        }
        if (compare) value.x = select(passes(*compare, place.reference, value.x), TwinFloats(1), TwinFloats(0));
        return value;
    };
    const auto row = [&](const Tap& y) __attribute__((always_inline)) {
        const Vec4<TwinFloats> left = texel(across.taps[0], y);
        return across.tap_count == 1 ? left : towards(left, texel(across.taps[1], y), across.to_second);
    };
    const Vec4<TwinFloats> first = row(down.taps[0]);
    return down.tap_count == 1 ? first : towards(first, row(down.taps[1]), down.to_second);
}

}  // namespace tondo::gl
