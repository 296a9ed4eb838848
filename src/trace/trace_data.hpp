#pragma once

// A scene as the kernels of a ray tracer read it, and the records that they pass on.

#include "math/sequence.hpp"
#include "shading/light_tree.hpp"
#include "shading/sky_sampling.hpp"

namespace tondo {

struct ExactShape;

/// A part at one moment.
struct PartKey {
    MeshData mesh;
    Placement placement;
};

/// One geometry with one material.
struct Part {
    const MaterialData* material;
    const PartKey* keys;  ///< Evenly spaced over the exposure.
    int key_count;
    int element_count;
    SurfaceNeeds needs, alpha_needs;
    Topology topology;
    AlphaMode alpha_mode;
    bool is_double_sided;
    bool is_lit;
    bool is_lamp;  ///< The camera does not see it, and no ray sees its back.
    std::uint32_t object;
    int medium = 0;
    /// Each element's node in the light tree, or `none`; null if it has none there.
    const std::int32_t* leaves = nullptr;
    /// If it has one, rays meet that and not its triangles, and its one key places that.
    const ExactShape* shape = nullptr;
};

/// What fills a volume. Medium 0 is the air.
template <class Float>
struct Medium {
    Vec3<Float> absorption;
    Float ior;
};

/// One state of the automaton that sorts paths into light-path passes, reading each from the eye.
struct PathState {
    std::int32_t after_diffuse, after_specular;
    std::uint32_t passes;  ///< A bit for each that takes the path if it now meets a light.
    std::int32_t padding;
};

/// A path from a light keeps its events as bits below a leading 1: the last is lowest, and 1 is specular.
inline constexpr std::int32_t no_events = 1;

/// The automaton's state when it has read such a `history`.
TONDO_KERNEL std::int32_t state_after(const PathState* states, std::int32_t state, std::int32_t history) {
    for (; history > no_events; history >>= 1)
        state = (history & 1) != 0 ? states[state].after_specular : states[state].after_diffuse;
    return state;
}

struct TraceData {
    const Part* parts = nullptr;
    const Medium<float>* media = nullptr;  ///< Null if there is only air.
    float unit = 1;                        ///< The world's length for a length of 1 here.
    AlbedoTables albedos;

    EnvironmentData environment;
    SkyTable sky;
    std::span<const LightData> suns;
    LightTreeData tree;
    const std::int32_t* emitter_leaves = nullptr;  ///< Each emitter's node in the tree.
    bool has_sizeless_light = false;

    const PathState* path_states = nullptr;  ///< Null if there are no light-path passes.
    float shared_band = -1;                  ///< The wavelength of every path, unless it is negative.
    int bounces = 0;
    float clamp = endless;  ///< The most that one indirect path may add to a sample.
};

template <Lane Float>
struct Ray {
    Vec3<Float> origin;
    Float near;
    Vec3<Float> direction;  ///< Of unit length.
    Float far;
    Float time;  ///< From 0 to 1 over the exposure.
    Sequence<Float> sequence;
};

/// The share of the way to its end that a shadow ray goes, so that it does not meet what it is aimed at.
inline constexpr float just_short = 0.9999F;

/// A shadow ray at the time, and with the numbers, of `earlier`.
template <Lane Float>
TONDO_KERNEL Ray<Float> ray_between(const Vec3<Float>& from, const Vec3<Float>& to, const Ray<Float>& earlier) {
    const Vec3<Float> run = to - from;
    return {from, 0, unit(run), sqrt(dot(run, run)) * just_short, earlier.time, earlier.sequence};
}

/// Of two hits at one distance the later part and element counts, so that the order of a search does not matter.
template <class Int>
TONDO_KERNEL auto wins_tie(const Int& part, const Int& element, const Int& other_part, const Int& other_element) {
    return part > other_part || (part == other_part && element > other_element);
}

template <Lane Float>
struct Hit {
    IntOf<Float> part;  ///< `none` for a miss.
    IntOf<Float> element;
    Vec2<Float> weights;  ///< Of the second and third corners.
    Float distance;

    TONDO_KERNEL MaskOf<Float> yields_to(const Hit& other) const {
        const auto is_later = as_mask(wins_tie(other.part, other.element, part, element));
        return as_mask(other.part != none) && (other.distance < distance || (other.distance == distance && is_later));
    }
    TONDO_KERNEL void replace(const MaskOf<Float>& lanes, const Hit& other) {
        *this = {select(lanes, other.part, part),
                 select(lanes, other.element, element),
                 {select(lanes, other.weights.x, weights.x), select(lanes, other.weights.y, weights.y)},
                 select(lanes, other.distance, distance)};
    }
};

}  // namespace tondo
