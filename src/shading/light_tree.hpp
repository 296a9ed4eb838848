#pragma once

// Chooses among many lights by what each may give to a point (Conty Estevez and Kulla 2018).

#include "math/lane_memory.hpp"
#include "shading/light.hpp"

namespace tondo {

/// Bounds on the lights below a node. Its first child follows it.
template <class Float>
struct LightNode {
    Vec3<Float> center;
    Float radius2;
    Vec3<Float> axis;
    Float cos_spread;  ///< Each light's axis is within this angle of `axis`,
    Float power;
    Float cos_reach;  ///< and it shines within this angle of its own.
    Float inverse_range2;
    Float link;  ///< The bits of the second child's index, or of -1 less an emitter's.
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

/// Zero only if none of the node's lights can reach the point. A `normal` of zero takes light from all sides.
template <Lane Float>
Float importance(const LightNode<float>* nodes, const IntOf<Float>& index, const Vec3<Float>& position,
                 const Vec3<Float>& normal) {
    const LightNode<Float> node = fetch<LightNode, Float>(nodes, index);
    const Vec3<Float> offset = node.center - position;
    const Float distance2 = dot(offset, offset) + 1e-18F;
    const Float inverse_distance = inverse_sqrt(distance2);
    const Float radius = sqrt(node.radius2);
    const Angle<Float> size =
        Angle<Float>::of(select(distance2 > node.radius2, sqrt(saturate(1 - node.radius2 / distance2)), Float(-1)));

    const Float leaving = Angle<Float>::of(-dot(node.axis, offset) * inverse_distance)
                              .less(Angle<Float>::of(node.cos_spread))
                              .less(size)
                              .cosine;
    const Float arriving = Angle<Float>::of(dot(normal, offset) * inverse_distance).less(size).cosine;
    const Float gap = max(Float(0), distance2 * inverse_distance - radius);
    const MaskOf<Float> reaches = leaving > node.cos_reach && square(gap) * node.inverse_range2 < 1;
    const Float facing = select(dot(normal, normal) > 0, max(Float(0), arriving), Float(1));
    return select(reaches, node.power * max(Float(0), leaving) * facing / max(distance2, 0.5F * node.radius2),
                  Float(0));
}

/// Walks from the root to a leaf. `takes_first(chance, second)` says whether to go to the first child.
template <Lane Float, class Choose>
TONDO_KERNEL IntOf<Float> descend(const LightTreeData& tree, const Vec3<Float>& position, const Vec3<Float>& normal,
                                  Float& chance, const Choose& takes_first) {
    using Int = IntOf<Float>;
    Int node = 0;
    while (true) {
        const Int link = float_bits(fetch<LightNode, Float>(tree.nodes, node).link);
        const MaskOf<Float> is_inner = as_mask(link >= 0) && chance > 0;
        if (!any(is_inner)) return max(-1 - link, Int(0));
        const Int first = select(is_inner, node + 1, node);
        const Int second = select(is_inner, link, node);
        const Float of_first = importance(tree.nodes, first, position, normal);
        const Float of_second = importance(tree.nodes, second, position, normal);
        const Float scale = select(of_first + of_second > 0, 1 / (of_first + of_second), Float(0));
        const MaskOf<Float> goes_first = takes_first(select(is_inner, of_first * scale, Float(1)), second);
        node = select(goes_first, first, second);
        chance = select(is_inner, chance * select(goes_first, of_first, of_second) * scale, chance);
    }
}

}  // namespace detail

/// The index of an emitter. `chance` is multiplied by that of choosing it, which is 0 if none can reach the point.
template <Lane Float>
IntOf<Float> choose_emitter(const LightTreeData& tree, const Vec3<Float>& position, const Vec3<Float>& normal, Float u,
                            Float& chance) {
    return detail::descend(tree, position, normal, chance,
                           [&](Float first, IntOf<Float> /*second*/) { return decide(u, first); });
}

/// The chance that `choose_emitter` takes the emitter of the node `leaf`; 0 where that is `none`.
template <Lane Float>
Float emitter_chance(const LightTreeData& tree, const Vec3<Float>& position, const Vec3<Float>& normal,
                     IntOf<Float> leaf) {
    Float chance = select(as_mask(leaf != none), Float(1), Float(0));
    detail::descend(tree, position, normal, chance,
                    [&](Float /*first*/, IntOf<Float> second) { return as_mask(leaf < second); });
    return chance;
}

}  // namespace tondo
