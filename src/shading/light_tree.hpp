#pragma once

// Chooses among many lights by what each may give to a point (Conty Estevez and Kulla 2018).

#include "math/lane_memory.hpp"
#include "shading/light.hpp"

namespace tondo {

/// Where the lights below a node are. Its first child follows it.
template <class Float>
struct LightNode {
    Vec3<Float> center;
    Float power;
    Vec3<Float> half_size;
    Float link;  ///< The bits of the second child's index, or of -1 less an emitter's.
};

/// Where they shine.
template <class Float>
struct LightCone {
    Vec3<Float> axis;
    Float cos_spread;  ///< Each light's axis is within this angle of `axis`,
    Float cos_reach;   ///< and it shines within this angle of its own.
    Float inverse_range2;
    Float sin_spread;
    Float radius;  ///< Of the node's box.
};

/// An emissive triangle, or a point or spot light. The two kinds share a layout, so that one fetch serves both.
template <class Float>
struct Emitter {
    /// A triangle's first corner is the `position`, its first edge `backward`, and its mean radiance the `intensity`.
    LampValues<Float> lamp;
    Vec3<Float> second_edge;
    Float sides;    ///< How many of a triangle's sides shine; 0 for a lamp.
    Float part;     ///< The bits of its part, if its radiance varies, or else of `none`,
    Float element;  ///< and of its element there.
    Float padding;
};

struct LightTreeData {
    const LightNode<float>* nodes = nullptr;  ///< Null if there are no lights.
    const LightCone<float>* cones = nullptr;  ///< One a node; null if all lights shine everywhere.
    const Emitter<float>* emitters = nullptr;
};

/// The records at `index` of an array.
template <template <class> class Record, Lane Float>
TONDO_KERNEL Record<Float> fetch(const Record<float>* records, IntOf<Float> index) {
    constexpr int rows = sizeof(Record<float>) / sizeof(Vec4f);
    const Gather<IntOf<Float>, Lanes::often_together> first(index * (4 * rows));
    return [&]<int... Row>(std::integer_sequence<int, Row...>) __attribute__((always_inline)) {
        return std::bit_cast<Record<Float>>(std::array{first.floats(reinterpret_cast<const Vec4f*>(records) + Row)...});
    }(std::make_integer_sequence<int, rows>());
}

namespace detail {

/// An angle between 0 and pi.
template <Lane Float>
struct Angle {
    Float cosine, sine;

    TONDO_KERNEL static Angle of(Float cosine) { return {cosine, sqrt(saturate(1 - square(cosine)))}; }
    /// The difference, or 0 if `other` is larger.
    TONDO_KERNEL Angle less(const Angle& other) const {
        const MaskOf<Float> is_left = cosine < other.cosine;
        return {select(is_left, cosine * other.cosine + sine * other.sine, Float(1)),
                select(is_left, sine * other.cosine - cosine * other.sine, Float(0))};
    }
};

/// The most that the lights of a node send along `-offset`, as a share of what they send along their axes.
template <Lane Float>
TONDO_SHARED Float leaving_share(const LightCone<Float>& cone, const Vec3<Float>& offset, const Float& gap2) {
    const Float nearness = inverse_sqrt(dot(offset, offset) + 1e-18F);
    const Float sine = cone.radius * nearness;
    const Angle<Float> size{select(sine < 1, sqrt(saturate(1 - square(sine))), Float(-1)),
                            select(sine < 1, sine, Float(0))};
    const Float cosine =
        Angle<Float>::of(-dot(cone.axis, offset) * nearness).less({cone.cos_spread, cone.sin_spread}).less(size).cosine;
    return select(cosine > cone.cos_reach && gap2 * cone.inverse_range2 < 1, max(Float(0), cosine), Float(0));
}

template <Lane Float>
struct Prospect {
    Float importance;
    IntOf<Float> link;
};

/// Zero only if none of the node's lights can reach the point. A `normal` of zero takes light from all sides.
template <Lane Float>
TONDO_KERNEL Prospect<Float> assess(const LightTreeData& tree, const IntOf<Float>& index, const Vec3<Float>& position,
                                    const Vec3<Float>& normal) {
    const LightNode<Float> node = fetch<LightNode, Float>(tree.nodes, index);
    const Vec3<Float> offset = node.center - position;
    const Vec3<Float> gap = each(absolute(offset) - node.half_size, [](Float length) { return max(Float(0), length); });
    const Float gap2 = dot(gap, gap) + 1e-18F;
    const Float radius2 = dot(node.half_size, node.half_size);

    // The highest corner over the least distance bounds the cosine at the point (Walter et al. 2005).
    const Float height = dot(normal, offset) + dot(absolute(normal), node.half_size);
    const Float facing = select(dot(normal, normal) > 0, saturate(height * inverse_sqrt(gap2)), Float(1));
    Float importance = node.power * facing / (0.5F * (gap2 + dot(offset, offset)) + 0.2F * radius2);
    if (tree.cones != nullptr) importance *= leaving_share(fetch<LightCone, Float>(tree.cones, index), offset, gap2);
    return {importance, float_bits(node.link)};
}

/// Walks from the root to a leaf. `takes_first(chance, second)` says whether to go to the first child.
template <Lane Float, class Choose>
TONDO_KERNEL IntOf<Float> descend(const LightTreeData& tree, const Vec3<Float>& position, const Vec3<Float>& normal,
                                  Float& chance, const Choose& takes_first) {
    using Int = IntOf<Float>;
    Int node = 0;
    Int link = float_bits(tree.nodes[0].link);
    while (true) {
        const MaskOf<Float> is_inner = as_mask(link >= 0) && chance > 0;
        if (!any(is_inner)) return max(-1 - link, Int(0));
        const std::array children{select(is_inner, node + 1, node), select(is_inner, link, node)};
        std::array<Prospect<Float>, 2> prospects;
        for (std::size_t child = 0; child < 2; ++child)
            prospects[child] = assess(tree, children[child], position, normal);
        const auto& [first, second] = prospects;
        const Float sum = first.importance + second.importance;
        const Float scale = select(sum > 0, 1 / sum, Float(0));
        const MaskOf<Float> goes_first = takes_first(select(is_inner, first.importance * scale, Float(1)), children[1]);
        node = select(goes_first, children[0], children[1]);
        link = select(goes_first, first.link, second.link);
        chance = select(is_inner, chance * select(goes_first, first.importance, second.importance) * scale, chance);
    }
}

}  // namespace detail

/// The index of an emitter. `chance` is multiplied by that of choosing it, which is 0 if none can reach the point.
template <Lane Float>
TONDO_SHARED IntOf<Float> choose_emitter(const LightTreeData& tree, const Vec3<Float>& position,
                                         const Vec3<Float>& normal, Float u, Float& chance) {
    return detail::descend(tree, position, normal, chance,
                           [&](Float first, IntOf<Float> /*second*/) { return decide(u, first); });
}

/// The chance that `choose_emitter` takes the emitter of the node `leaf`; 0 where that is `none`.
template <Lane Float>
TONDO_SHARED Float emitter_chance(const LightTreeData& tree, const Vec3<Float>& position, const Vec3<Float>& normal,
                                  IntOf<Float> leaf) {
    Float chance = select(as_mask(leaf != none), Float(1), Float(0));
    detail::descend(tree, position, normal, chance,
                    [&](Float /*first*/, IntOf<Float> second) { return as_mask(leaf < second); });
    return chance;
}

}  // namespace tondo
