#pragma once

// One ray's way through a wide tree, in steps that the threads of a warp can take together.

#include "gpu/wide_tree.hpp"

namespace tondo::gpu {
namespace detail {

/// A record that nothing writes while a kernel runs, read 16 bytes at a time.
template <class Record>
TONDO_KERNEL Record read_rows(const Record* record) {
#ifdef __CUDA_ARCH__
    std::array<uint4, sizeof(Record) / 16> rows;
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = __ldg(reinterpret_cast<const uint4*>(record) + row);
    return std::bit_cast<Record>(rows);
#else
    return *record;
#endif
}

inline constexpr float byte_bias = 32768;

/// One byte of a word plus `byte_bias`, which a GPU makes far sooner than it converts a number.
TONDO_KERNEL float biased_byte(std::uint32_t word, int index) {
#ifdef __CUDA_ARCH__
    return __uint_as_float(__byte_perm(word, 0x47000000, 0x7604 | index << 4));
#else
    return byte_bias + static_cast<float>(word >> 8 * index & 255);
#endif
}

/// Of numbers that are not negative, or of which only the sign then matters.
TONDO_KERNEL std::int32_t latest(float a, float b, float c, float d) {
    return max(max(max(float_bits(a), float_bits(b)), float_bits(c)), float_bits(d));
}
TONDO_KERNEL std::int32_t earliest(float a, float b, float c, float d) {
    return min(min(min(float_bits(a), float_bits(b)), float_bits(c)), float_bits(d));
}

/// It changes only its sign when `a` and `b` change places, which a fused product would not.
TONDO_KERNEL float edge_function(const Vec2f& a, const Vec2f& b) {
#ifdef __CUDA_ARCH__
    return __fmul_rn(a.x, b.y) - __fmul_rn(a.y, b.x);
#else
    return static_cast<float>(double{a.x} * b.y - double{a.y} * b.x);
#endif
}

}  // namespace detail

/// Puts a moving triangle where it is at that time.
TONDO_SHARED_RARE inline LeafPrimitive at_time(const Part& part, int element, float time) {
    const int segment = segment_at(part, time);
    const auto corner = [&](int index) {
        const Vec3f from = corner_of(part.keys[segment], element, index);
        const Vec3f run = corner_of(part.keys[segment + 1], element, index) - from;
        const float progress = multiply_add(time, to_float(part.key_count - 1), -to_float(segment));
        return Vec3f{multiply_add(run.x, progress, from.x), multiply_add(run.y, progress, from.y),
                     multiply_add(run.z, progress, from.z)};
    };
    return {.a = corner(0), .b = corner(1), .c = corner(2)};
}

class Traversal {
public:
    using Stack = std::array<Vec2<std::uint32_t>, WideTree::most_depth>;

    Vec3f origin, direction;
    float near, far;

    TONDO_KERNEL void start(const WideTree& tree, const Vec3f& from, const Vec3f& towards, float least, float most) {
        origin = from, direction = towards, near = least, far = most;
        inverse_ = each(direction, [](float part) { return 1 / copysign(max(abs(part), 1e-20F), part); });
        octant_ = ((inverse_.x > 0 ? 1U : 0U) | (inverse_.y > 0 ? 2U : 0U) | (inverse_.z > 0 ? 4U : 0U)) * 0x01010101U;
        const Basis<float> basis = Basis<float>::around(direction);
        across_ = basis.x, up_ = basis.y;
        nodes_ = {0, tree.nodes != nullptr && far > near ? 1U << 31 : 0};
        primitives_ = {0, 0};
        depth_ = 0;
    }

    TONDO_KERNEL bool has_primitives() const { return primitives_.y != 0; }
    /// They wait until the primitives are done.
    TONDO_KERNEL bool has_nodes() const { return nodes_.y >= 1U << 24 || depth_ > 0; }
    TONDO_KERNEL void stop() { nodes_.y = primitives_.y = depth_ = 0; }

    /// Tests the children of the next node.
    TONDO_KERNEL void open_node(const WideTree& tree, Stack& stack) {
        if (nodes_.y < 1U << 24) nodes_ = stack[--depth_];
        const int bit = highest_bit(nodes_.y);
        nodes_.y &= ~(1U << bit);
        if (nodes_.y >= 1U << 24) stack[depth_++] = nodes_;
        const std::uint32_t slot = (bit ^ octant_) & 7;
        const WideNode node = detail::read_rows(tree.nodes + nodes_.x + count_bits(nodes_.y & ~(~0U << slot)));
        const std::uint32_t hits = children_hit(node);
        nodes_ = {node.first_child, (hits & 0xFF000000) | node.exponents_and_inner >> 24};
        primitives_ = {node.first_primitive, hits & 0x00FFFFFF};
    }

    TONDO_KERNEL LeafPrimitive next_primitive(const WideTree& tree) {
        const int bit = highest_bit(primitives_.y);
        primitives_.y &= ~(1U << bit);
        return detail::read_rows(tree.primitives + primitives_.x + bit);
    }

    /// Calls `visit(primitive)` for each that the ray may hit. It may shorten the ray, or stop it.
    template <class Visit>
    TONDO_KERNEL void run(const WideTree& tree, const Visit& visit) {
        Stack stack;
        while (has_nodes()) {
            open_node(tree, stack);
            while (has_primitives()) visit(next_primitive(tree));
        }
    }

    /// Each corner is projected along the ray by itself, so triangles that share an edge agree on which side the ray
    /// passes (Woop, Benthin and Wald 2013). Fills the hit's weights and distance.
    TONDO_KERNEL bool meets(const LeafPrimitive& triangle, Hit<float>& hit, bool& is_clockwise) const {
        const auto project = [&](const Vec3f& corner) {
            const Vec3f offset = corner - origin;
            const auto along = [&](const Vec3f& axis) {
                return multiply_add(offset.x, axis.x, multiply_add(offset.y, axis.y, offset.z * axis.z));
            };
            return Vec2f{along(across_), along(up_)};
        };
        const Vec2f a = project(triangle.a);
        const Vec2f b = project(triangle.b);
        const Vec2f c = project(triangle.c);
        const Vec3f weights{detail::edge_function(b, c), detail::edge_function(c, a), detail::edge_function(a, b)};
        if (smallest(weights) < 0 && largest(weights) > 0) return false;

        // By the plane, which is exact for a ray that starts a hair above a level floor.
        const Vec3f normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
        const float slope = dot(normal, direction);
        const float sum = weights.x + weights.y + weights.z;
        hit = {triangle.part,
               triangle.element,
               {weights.y / sum, weights.z / sum},
               dot(normal, triangle.a - origin) / slope};
        is_clockwise = slope > 0;
        return hit.distance > near && hit.distance <= far && sum != 0;
    }

    /// Whether it meets a side of the triangle that is there for it. `time()` is asked only for one that moves.
    template <class Time>
    TONDO_KERNEL bool meets_visible(const TraceData& scene, LeafPrimitive triangle, bool is_from_camera,
                                    const Time& time, Hit<float>& hit) const {
        if ((triangle.flags & LeafPrimitive::moves) != 0) {
            const LeafPrimitive moved = at_time(scene.parts[triangle.part], triangle.element, time());
            triangle.a = moved.a, triangle.b = moved.b, triangle.c = moved.c;
        }
        bool is_clockwise = false;
        if (!meets(triangle, hit, is_clockwise)) return false;
        if ((triangle.flags & (LeafPrimitive::is_lamp | (is_from_camera ? LeafPrimitive::is_single_sided : 0))) == 0)
            return true;
        const Part& part = scene.parts[triangle.part];
        return is_there(part, is_from_camera, [&] { return is_clockwise == (part.keys[0].placement.handedness > 0); });
    }

private:
    /// The nodes that are hit in the top byte, in the order to visit them, and below that a bit for each primitive.
    TONDO_KERNEL std::uint32_t children_hit(const WideNode& node) const {
        Vec3f step{};
        Vec3f enter{};
        Vec3f leave{};
        std::array<Vec4<std::uint32_t>, 3> sides;
        for (int axis = 0; axis < 3; ++axis) {
            step[axis] =
                float_from_bits(as_signed((node.exponents_and_inner >> 8 * axis & 255) << 23)) * inverse_[axis];
            const float base = (node.origin[axis] - origin[axis]) * inverse_[axis] - detail::byte_bias * step[axis];
            // Rounding must never close a box.
            const float slack = 0x1p-20F * (abs(base) + detail::byte_bias * abs(step[axis]));
            enter[axis] = base - slack;
            leave[axis] = base + slack;
            const auto [low_first, low_last, high_first, high_last] = node.sides[axis];
            sides[axis] =
                inverse_[axis] > 0 ? node.sides[axis] : Vec4<std::uint32_t>{high_first, high_last, low_first, low_last};
        }

        std::uint32_t hits = 0;
        for (int half = 0; half < 2; ++half) {
            const std::uint32_t contents = node.contents[half];
            const std::uint32_t inner = (contents >> 3 & contents >> 4 & 0x01010101) * 7;
            const std::uint32_t places = (contents ^ (octant_ & inner)) & 0x1F1F1F1F;
            const std::uint32_t counts = contents >> 5 & 0x07070707;
            for (int slot = 0; slot < 4; ++slot) {
                const auto in = [&](int axis) {
                    return multiply_add(detail::biased_byte(half == 0 ? sides[axis].x : sides[axis].y, slot),
                                        step[axis], enter[axis]);
                };
                const auto out = [&](int axis) {
                    return multiply_add(detail::biased_byte(half == 0 ? sides[axis].z : sides[axis].w, slot),
                                        step[axis], leave[axis]);
                };
                if (detail::latest(in(0), in(1), in(2), near) <= detail::earliest(out(0), out(1), out(2), far))
                    hits |= (counts >> 8 * slot & 255) << (places >> 8 * slot & 31);
            }
        }
        return hits;
    }

    Vec3f inverse_, across_, up_;
    std::uint32_t octant_;  ///< In each byte.
    /// The index of the first, and a bit for each that is left. The nodes also have their parent's inner slots.
    Vec2<std::uint32_t> nodes_, primitives_;
    int depth_;
};

}  // namespace tondo::gpu
