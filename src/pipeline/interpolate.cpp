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
    const auto area = [](const Vec2<Floats>& from, const Vec2<Floats>& to) {
        return multiply_add(from.x, to.y, -from.y * to.x);
    };
    Vec3<Floats> weights{area(b, c), area(c, a), area(a, b)};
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

template <class Source>
TONDO_KERNEL Corners corners_of(const Source& source, const Window& window) {
    return {window.from_clip(source.words(0, 0)), window.from_clip(source.words(1, 0)),
            window.from_clip(source.words(2, 0))};
}

/// The weights without their correction for perspective.
template <class Source>
Vec3<Floats> on_screen(const Source& source, const Vec3<Floats>& weights) {
    const Vec3<Floats> w{source.words(0, 0).w, source.words(1, 0).w, source.words(2, 0).w};
    return weights * w / weighted(weights, w.x, w.y, w.z);
}

using CornerWords = std::array<Vec4<Floats>, 3>;

template <class Source>
TONDO_KERNEL CornerWords words_of(const Source& source, int first) {
    return {source.words(0, first), source.words(1, first), source.words(2, first)};
}

/// Calls `visit(word, a, b, c)` for each of four words that the fragment shader reads, with its values at the corners.
template <class Visit>
TONDO_KERNEL void for_each_word(const Link::Word* words, const CornerWords& corners, const Visit& visit) {
    const auto& [a, b, c] = corners;
    if (words[0].input_slot != none) visit(words[0], a.x, b.x, c.x);
    if (words[1].input_slot != none) visit(words[1], a.y, b.y, c.y);
    if (words[2].input_slot != none) visit(words[2], a.z, b.z, c.z);
    if (words[3].input_slot != none) visit(words[3], a.w, b.w, c.w);
}

template <class Source>
TONDO_KERNEL Floats interpolated(const Source& source, const Vec3<Floats>& weights, glsl::Interpolation how, Floats a,
                                 Floats b, Floats c) {
    if (how == glsl::Interpolation::smooth) [[likely]]
        return weighted(weights, a, b, c);
    return how == glsl::Interpolation::flat ? c : weighted(on_screen(source, weights), a, b, c);
}

}  // namespace

Interpolator::Interpolator(const RasterPass& pass) : pass_(pass) {
    const glsl::Shader& shader = *pass.program.fragment().shader;
    frag_coord_ = slot_of(shader.inputs, "gl_FragCoord");
    front_facing_ = slot_of(shader.inputs, "gl_FrontFacing");
    point_coord_ = slot_of(shader.inputs, "gl_PointCoord");
    primitive_id_ = pass.program.geometry() == nullptr ? slot_of(shader.inputs, "gl_PrimitiveID") : none;
    has_built_ins_ =
        std::max({frag_coord_, point_coord_, primitive_id_}) != none || !pass.link().clip_distances.empty();

    window_offset_ = convert<float>(pass.window.center());
    if (shader.has_origin_at_top) {
        window_offset_.y = to_float(pass.attachments.size.height - 1) - window_offset_.y;
        window_y_direction_ = -1;
    }
    if (!shader.has_whole_pixel_centers) window_offset_ = window_offset_ + 0.5F;
}

template <class Source>
void Interpolator::find_built_ins(const Source& source, const Vec3<Floats>& weights, Fragments& fragments,
                                  const VectorSlots& inputs) const {
    const Vec2<Floats>& pixel = fragments.pixel;
    const auto [a, b, c] = corners_of(source, pass_.window);
    if (frag_coord_ != none) {
        const Floats inverse_w = 1 / weighted(weights, a.w, b.w, c.w);
        inputs.put(frag_coord_,
                   Vec4<Floats>{pixel.x + window_offset_.x, pixel.y * window_y_direction_ + window_offset_.y,
                                Window::depth_of(weighted(weights, a.z, b.z, c.z) * inverse_w), inverse_w});
    }
    if (point_coord_ != none) {
        const Floats size = pass_.point_size(source);
        inputs.put(point_coord_, 0.5F + (pixel.x - a.x / a.w) / size);
        inputs.put(point_coord_ + 1, 0.5F - (pixel.y - a.y / a.w) / size);
    }
    if (primitive_id_ != none) inputs.put(primitive_id_, source.id());
    for (const int word : pass_.link().clip_distances) {
        const auto distance = [&](int corner) { return source.words(corner, word).x; };
        fragments.living &= bits_of(weighted(weights, distance(0), distance(1), distance(2)) >= 0);
    }
}

/// Each step runs over the whole batch, so that the processor has other vectors to work on while one waits.
template <class Source>
void Interpolator::interpolate_from(std::span<Fragments> batch, SlotArray& inputs) const {
    const int count = static_cast<int>(batch.size());
    constexpr bool is_shared = std::same_as<Source, SharedPrimitive>;
    std::array<std::optional<Source>, is_shared ? 1 : SlotArray::max_vectors> sources;
    for (int vector = 0; vector < (is_shared ? 1 : count); ++vector) {
        sources[vector].emplace(pass_.primitives, primitive_of(batch[vector].element));
    }
    const auto source = [&](int vector) -> const Source& { return *sources[is_shared ? 0 : vector]; };
    // The vectors come in runs that have the same corners, which are read once.
    const int run = is_shared ? count : 1;

    std::array<Vec3<Floats>, SlotArray::max_vectors> weights;
    const int corner_count = pass_.primitives.corners;
    for (int start = 0; start < count; start += run) {
        const Corners corners = corners_of(source(start), pass_.window);
        for (int vector = start; vector < start + run; ++vector)
            weights[vector] = weights_at(corners, corner_count, batch[vector].pixel);
    }
    for (int first = 4; first < pass_.link().stride(); first += 4) {
        for (int start = 0; start < count; start += run) {
            for_each_word(&pass_.link().words[first], words_of(source(start), first),
                          [&](Link::Word word, Floats a, Floats b, Floats c) __attribute__((always_inline)) {
                              for (int vector = start; vector < start + run; ++vector) {
                                  inputs.vector(vector).put(
                                      word.input_slot,
                                      interpolated(source(start), weights[vector], word.interpolation, a, b, c));
                              }
                          });
        }
    }
    for (int vector = 0; has_built_ins_ && vector < count; ++vector) {
        find_built_ins(source(vector), weights[vector], batch[vector], inputs.vector(vector));
    }
}

void Interpolator::interpolate(std::span<Fragments> batch, SlotArray& inputs) const {
    IntMask all_agree(true);
    IntMask fours_agree(true);
    for (int vector = 0; const Fragments& fragments : batch) {
        const Ints element = fragments.element;
        all_agree = all_agree && element == first_lane(batch[0].element);
        fours_agree = fours_agree && element == largest_of_quads(element);
        if (front_facing_ != none) inputs.vector(vector++).put(front_facing_, ~element & 1);
    }
    if (pass_.link().stride() == 4 && !has_built_ins_) return;
    if (all(all_agree)) {
        interpolate_from<SharedPrimitive>(batch, inputs);
    } else if (all(fours_agree)) {
        interpolate_from<PrimitiveLanes<Lanes::in_fours>>(batch, inputs);
    } else {
        interpolate_from<PrimitiveLanes<>>(batch, inputs);
    }
}

}  // namespace tondo::gl
