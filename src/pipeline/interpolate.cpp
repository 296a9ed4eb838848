#include "pipeline/interpolate.hpp"

#include "math/vectors.hpp"

namespace tondo::gl {
namespace {

using Corners = std::array<ClipPoint<Floats>, 3>;

/// The weights of the corners at the pixel, corrected for perspective.
TONDO_KERNEL Vec3<Floats> weights_at(const Corners& corners, int count, const Vec2<Floats>& pixel) {
    if (count == 1) return {0, 0, 1};
    const auto from_pixel = [&](const ClipPoint<Floats>& corner) {
        return Vec2<Floats>{multiply_add(-pixel.x, corner.w, corner.x), multiply_add(-pixel.y, corner.w, corner.y)};
    };
    const Vec2<Floats> a = from_pixel(corners[0]);
    const Vec2<Floats> b = from_pixel(corners[1]);
    const Vec2<Floats> c = from_pixel(corners[2]);
    Vec3<Floats> weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
    if (count == 2) {
        const Vec2<Floats> along = c * corners[0].w - a * corners[2].w;
        weights = {c.x * along.x + c.y * along.y, 0, -(a.x * along.x + a.y * along.y)};
    }
    // A triangle without area may have been given some by snapping.
    const Floats sum = weights.x + weights.y + weights.z;
    return weights * select(sum == 0, Floats(0), 1 / sum);
}

/// The third weight is implied, so that a value that all corners share comes out exactly.
TONDO_KERNEL Floats weighted(const Vec3<Floats>& weights, Floats a, Floats b, Floats c) {
    return multiply_add(a - c, weights.x, multiply_add(b - c, weights.y, c));
}

}  // namespace

Interpolator::Interpolator(const RasterPass& pass) : pass_(pass) {
    const glsl::Shader& shader = *pass.program.fragment().shader;
    frag_coord_ = slot_of(shader.inputs, "gl_FragCoord");
    front_facing_ = slot_of(shader.inputs, "gl_FrontFacing");
    point_coord_ = slot_of(shader.inputs, "gl_PointCoord");
    primitive_id_ = pass.program.geometry() == nullptr ? slot_of(shader.inputs, "gl_PrimitiveID") : none;
    needs_weights_ = pass.link().stride() > 4 || frag_coord_ != none || point_coord_ != none || primitive_id_ != none;

    window_offset_ = convert<float>(pass.window.center());
    if (shader.has_origin_at_top) {
        window_offset_.y = to_float(pass.attachments.size.height - 1) - window_offset_.y;
        window_y_direction_ = -1;
    }
    if (!shader.has_whole_pixel_centers) window_offset_ = window_offset_ + 0.5F;
}

template <Lanes Hint>
LaneBits Interpolator::interpolate(Ints element, const Vec2<Floats>& pixel, const VectorSlots& inputs) const {
    const PrimitiveLanes<Hint> source(pass_.primitives, primitive_of(element));
    const Window& window = pass_.window;
    const Corners corners{window.from_clip(source.words(0, 0)), window.from_clip(source.words(1, 0)),
                          window.from_clip(source.words(2, 0))};
    const Vec3<Floats> weights = weights_at(corners, pass_.primitives.corners, pixel);
    const auto inverse_w = [&] { return 1 / weighted(weights, corners[0].w, corners[1].w, corners[2].w); };

    const Link& link = pass_.link();
    for (int first = 4; first < link.stride(); first += 4) {
        const Vec4<Floats> a = source.words(0, first);
        const Vec4<Floats> b = source.words(1, first);
        const Vec4<Floats> c = source.words(2, first);
        const auto put = [&](int index, Floats at_a, Floats at_b, Floats at_c) __attribute__((always_inline)) {
            const Link::Word& word = link.words[first + index];
            if (word.input_slot == none) return;
            if (word.interpolation == glsl::Interpolation::smooth) [[likely]] {
                inputs.put(word.input_slot, weighted(weights, at_a, at_b, at_c));
            } else if (word.interpolation == glsl::Interpolation::flat) {
                inputs.put(word.input_slot, at_c);
            } else {
                const Vec3<Floats> on_screen = weights * Vec3<Floats>{corners[0].w, corners[1].w, 0} * inverse_w();
                inputs.put(word.input_slot, weighted(on_screen, at_a, at_b, at_c));
            }
        };
        put(0, a.x, b.x, c.x);
        put(1, a.y, b.y, c.y);
        put(2, a.z, b.z, c.z);
        put(3, a.w, b.w, c.w);
    }

    if (frag_coord_ != none) {
        const Floats depth = Window::depth_of(weighted(weights, corners[0].z, corners[1].z, corners[2].z) * inverse_w());
        inputs.put(frag_coord_, Vec4<Floats>{pixel.x + window_offset_.x, pixel.y * window_y_direction_ + window_offset_.y,
                                             depth, inverse_w()});
    }
    if (point_coord_ != none) {
        const Floats size = pass_.point_size(source);
        inputs.put(point_coord_, 0.5F + (pixel.x - corners[0].x / corners[0].w) / size);
        inputs.put(point_coord_ + 1, 0.5F - (pixel.y - corners[0].y / corners[0].w) / size);
    }
    if (primitive_id_ != none) inputs.put(primitive_id_, source.id());

    LaneBits kept = all_lanes;
    for (const int word : link.clip_distances) {
        kept &= bits_of(weighted(weights, source.words(0, word).x, source.words(1, word).x, source.words(2, word).x) >= 0);
    }
    return kept;
}

LaneBits Interpolator::interpolate(Ints element, const Vec2<Ints>& pixel, bool in_quads, const VectorSlots& inputs) const {
    if (front_facing_ != none) inputs.put(front_facing_, select(as_mask(is_back_face(element)), Ints(0), Ints(1)));
    if (!needs_weights_) return all_lanes;
    const Vec2<Floats> center{to_float(pixel.x), to_float(pixel.y)};
    return in_quads || all(element == first_lane(element)) ? interpolate<Lanes::in_fours>(element, center, inputs)
                                                           : interpolate<Lanes::scattered>(element, center, inputs);
}

}  // namespace tondo::gl
