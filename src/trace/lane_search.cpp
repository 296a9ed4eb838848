// A ray's next step depends on its last, and on a branch that cannot be foreseen. So the rays take turns, a step each,
// and no step branches on what it finds: the processor then works on several at once.

#include "trace/lane_search.hpp"

#include "math/columns.hpp"
#include "trace/beam_search.hpp"
#include "trace/triangle_test.hpp"

namespace tondo {
namespace {

constexpr int row_bytes = sizeof(Floats);

/// A twin's lanes, to be read and written one by one.
template <class T>
struct alignas(Floats) ByRay : std::array<T, twin_lane_count> {
    TONDO_KERNEL void set(const Twin<VectorOf<T>>& values) { store(this->data(), values); }
    TONDO_KERNEL Twin<VectorOf<T>> all() const { return load_twin(this->data()); }
};

TONDO_KERNEL Floats row_at(const void* start, std::size_t bytes) {
    return load(reinterpret_cast<const float*>(static_cast<const char*>(start) + bytes));
}

/// The rays, set up for boxes and for triangles.
class Probes {
public:
    ByRay<float> far;

    TONDO_KERNEL explicit Probes(const Ray<TwinFloats>& rays) {
        const auto magnitude = [](const TwinFloats& value) { return abs(value); };
        const TwinFloats rounding = LaneTree::slack * largest(each(rays.origin, magnitude));
        const Vec3<TwinFloats> speed = each(rays.direction, magnitude);
        Vec3<TwinFloats> inverse;
        for (int axis = 0; axis < 3; ++axis) {
            const TwinFloats slowness = 1 / max(speed[axis], TwinFloats(1e-18F));
            inverse[axis] = copysign(slowness, rays.direction[axis]);
            inverse_[axis].set(inverse[axis]);
            entry_shift_[axis].set(-rays.origin[axis] * inverse[axis] - rounding * slowness);
            exit_shift_[axis].set(-rays.origin[axis] * inverse[axis] + rounding * slowness);
            entry_side_[axis].set(select(inverse[axis] < 0, TwinInts(row_bytes), TwinInts(0)) + 2 * axis * row_bytes);
        }
        near_.set(rays.near);
        far.set(rays.far);

        const TwinMask is_x = speed.x >= max(speed.y, speed.z);
        const TwinMask is_y = speed.y >= speed.z;
        const auto turned = [&]<class T>(const Vec3<T>& values, int axis) __attribute__((always_inline)) {
            return select(is_x, values[(axis + 1) % 3], select(is_y, values[(axis + 2) % 3], values[axis]));
        };
        for (int axis = 0; axis < 3; ++axis) {
            corner_rows_[axis].set(turned(Vec3<TwinInts>{0, 3 * row_bytes, 6 * row_bytes}, axis));
            origin_[axis].set(turned(rays.origin, axis));
            slant_[axis].set(turned(inverse, 2) * (axis < 2 ? turned(rays.direction, axis) : TwinFloats(1)));
        }
    }

    /// Gives where the ray enters each box.
    TONDO_KERNEL LaneBits meet(const LaneTree::Node& node, std::size_t ray, Floats& entry) const {
        const auto plane = [&](int axis, unsigned side, const std::array<ByRay<float>, 3>& shift) {
            return multiply_add(row_at(&node, as_unsigned(entry_side_[axis][ray]) ^ side), Floats(inverse_[axis][ray]),
                                Floats(shift[axis][ray]));
        };
        const auto in = [&](int axis) { return plane(axis, 0, entry_shift_); };
        const auto out = [&](int axis) { return plane(axis, row_bytes, exit_shift_); };
        entry = max(max(in(0), in(1)), max(in(2), Floats(near_[ray])));
        return bits_of(entry <= min(min(out(0), out(1)), min(out(2), Floats(far[ray]))));
    }

    TONDO_KERNEL Meeting meet(const LaneTree::Leaf& leaf, std::size_t ray) const {
        const auto corner = [&](std::size_t index) {
            const auto along = [&](int axis) {
                return row_at(&leaf, as_unsigned(corner_rows_[axis][ray]) + index * row_bytes) - origin_[axis][ray];
            };
            return Vec3<Floats>{along(0), along(1), along(2)};
        };
        return meet_triangles({corner(0), corner(1), corner(2)}, {{slant_[0][ray], slant_[1][ray]}, slant_[2][ray]},
                              near_[ray], far[ray]);
    }

private:
    ByRay<float> near_;
    std::array<ByRay<float>, 3> inverse_, entry_shift_, exit_shift_;
    std::array<ByRay<std::int32_t>, 3> entry_side_;  ///< In bytes, in a node.
    // With the axes turned, as a `Slant` has them.
    std::array<ByRay<std::int32_t>, 3> corner_rows_;  ///< In bytes, in a leaf.
    std::array<ByRay<float>, 3> origin_, slant_;
};

/// Each ray's stack of the items that it has still to enter. With `NearestFirst`, each has a key: the bits of the
/// distance at which the ray enters it.
template <bool NearestFirst>
class Agenda {
public:
    TONDO_KERNEL Agenda(int most_waiting, LaneBits rays)
        : pitch_((crowded + most_waiting + 3 * lane_count) | lane_count) {
        thread_local Buffer<std::int32_t> memory;
        memory.resize(std::size_t{2} * twin_lane_count * pitch_);
        items_ = memory.data();
        keys_ = items_ + std::ptrdiff_t{twin_lane_count} * pitch_;
        bottoms_.set(twin_lane_indices() * pitch_ + lane_count);
        tops_ = bottoms_;
        if constexpr (NearestFirst)
            for_each_lane(rays, [&](int ray) {
                store(keys_ + bottoms_[ray] - lane_count, Ints(std::numeric_limits<int>::max()));
            });
    }

    TONDO_KERNEL void add(std::size_t ray, LaneBits lanes, Ints items, Floats entries) {
        const LaneSelection chosen(lanes);
        const int top = std::exchange(tops_[ray], tops_[ray] + chosen.count());
        store(items_ + top, chosen.pack(items));
        if constexpr (NearestFirst) store(keys_ + top, chosen.pack(float_bits(entries)));
    }

    /// Returns whether there was an item that is not beyond `far`. It is the nearest among the last vector of them.
    TONDO_KERNEL bool take(std::size_t ray, float far, LaneTree::Item& item) {
        std::ptrdiff_t top = tops_[ray];
        if constexpr (!NearestFirst) {
            item = items_[tops_[ray] = static_cast<int>(top - 1)];
            return top > bottoms_[ray];
        }
        // The low bits of a key are replaced by its depth in the stack.
        constexpr int depth_bits = lane_count - 1;
        const std::int32_t limit = float_bits(far) | depth_bits;
        std::int32_t key = 0;
        for (;; top -= lane_count) {
            key = least_lane((load(keys_ + top - lane_count) & ~depth_bits) | (depth_bits - lane_indices()));
            if (top - bottoms_[ray] <= lane_count) [[likely]]
                break;
            if (key > limit) continue;
            if (top - bottoms_[ray] > crowded) key &= ~depth_bits;
            break;
        }
        const std::ptrdiff_t place = --top - (key & depth_bits);
        item = std::exchange(items_[place], items_[top]);
        keys_[place] = keys_[top];
        tops_[ray] = static_cast<int>(top);
        return key <= limit;
    }

private:
    /// With more items than this, the last is taken and not the nearest, which bounds their number.
    static constexpr int crowded = 48;

    int pitch_;
    LaneTree::Item* items_;
    std::int32_t* keys_;
    ByRay<int> bottoms_, tops_;
};

/// `FindsNearest`, or else any hit will do.
template <bool FindsNearest>
class Searcher {
public:
    TONDO_KERNEL explicit Searcher(const Search& search)
        : search_(search),
          nodes_(search.tree.nodes.data()),
          leaves_(search.tree.leaves.data()),
          sieves_(search.tree.sieves.data()),
          probes_(search.rays),
          agenda_(search.tree.most_waiting, search.lanes) {}

    /// Returns the rays that hit.
    TONDO_KERNEL LaneBits run() {
        LaneBits at_nodes = search_.sound_lanes();
        LaneBits at_leaves = 0;
        LaneBits all_hits = 0;
        items_.set(0);
        while ((at_nodes | at_leaves) != 0) {
            for_each_lane(at_nodes, [&](std::size_t ray) __attribute__((always_inline)) { enter_node(ray); });
            const LaneBits hits =
                those_that(at_leaves, [&](std::size_t ray) __attribute__((always_inline)) { return enter_leaf(ray); });
            all_hits |= hits;
            if constexpr (FindsNearest)
                for_each_lane(hits, [&](std::size_t ray) __attribute__((always_inline)) { keep_hit(ray); });
            const LaneBits left = those_that(at_nodes | (FindsNearest ? at_leaves : at_leaves & ~hits),
                                             [&](std::size_t ray) __attribute__((always_inline)) {
                                                 return agenda_.take(ray, probes_.far[ray], items_[ray]);
                                             });
            at_leaves = left & bits_of(as_mask(items_.all() < 0));
            at_nodes = left & ~at_leaves;
        }
        return all_hits;
    }

    /// `rays` are those that `run` gave.
    TONDO_KERNEL Hit<TwinFloats> hits(LaneBits rays) const {
        ByRay<std::int32_t> part, element;
        part.set(none);
        element.set(0);
        for_each_lane(rays, [&](int ray) {
            part[ray] = names_[ray]->x;
            element[ray] = names_[ray]->y;
        });
        const TwinMask is_hit = as_mask(part.all() != none);
        const TwinFloats scale = 1 / (weights_[0].all() + weights_[1].all() + weights_[2].all());
        const auto share = [&](int corner) { return select(is_hit, weights_[corner].all() * scale, TwinFloats(0)); };
        return {part.all(), element.all(), {share(1), share(2)}, probes_.far.all()};
    }

private:
    /// What a ray has just found in a leaf.
    struct alignas(Floats) Found {
        std::array<LaneTree::Row<float>, 3> weights;
        LaneTree::Row<float> distances;
        LaneBits lanes;
    };

    template <class Test>
    TONDO_KERNEL static LaneBits those_that(LaneBits rays, const Test& test) {
        LaneBits passed = 0;
        for_each_lane(rays,
                      [&](std::size_t ray) __attribute__((always_inline)) { passed |= LaneBits{test(ray)} << ray; });
        return passed;
    }

    TONDO_KERNEL void enter_node(std::size_t ray) {
        const LaneTree::Node& node = nodes_[items_[ray]];
        Floats entry;
        const LaneBits met = probes_.meet(node, ray, entry);
        agenda_.add(ray, met, load(node.children.data()), entry);
    }

    TONDO_KERNEL bool enter_leaf(std::size_t ray) {
        const int leaf = ~items_[ray];
        const Meeting meeting = probes_.meet(leaves_[leaf], ray);
        const LaneTree::Sieve& sieve = sieves_[leaf];
        LaneBits lanes = bits_of(meeting.is_hit);
        if (search_.is_from_camera) lanes &= ~(sieve.single_sided & (bits_of(meeting.facing > 0) ^ sieve.mirrored));
        if ((lanes & (sieve.doubtful | search_.doubted)) != 0) [[unlikely]]
            lanes = sift(ray, leaf, lanes);
        if constexpr (FindsNearest) {
            Found& found = found_[ray];
            found.lanes = lanes;
            store(found.distances.data(), meeting.distance);
            for (int corner = 0; corner < 3; ++corner) store(found.weights[corner].data(), meeting.weights[corner]);
        }
        return lanes != 0;
    }

    /// Leaves out of `lanes` the doubtful triangles that let the ray through.
    [[gnu::noinline]] LaneBits sift(std::size_t ray, int leaf, LaneBits lanes) const {
        const Meeting meeting = probes_.meet(leaves_[leaf], ray);
        const LaneBits backs = bits_of(meeting.facing > 0) ^ sieves_[leaf].mirrored;
        return meeting.keep(lanes, sieves_[leaf].doubtful | search_.doubted,
                            [&](int lane, const Vec2f& weights, float distance) {
                                const auto [part, element] = search_.tree.names[leaf][lane];
                                return search_.stops({part, element, weights, distance}, static_cast<int>(ray),
                                                     (backs >> lane & 1) != 0);
                            });
    }

    TONDO_KERNEL void keep_hit(std::size_t ray) {
        const Found& found = found_[ray];
        const Floats distances = select(Mask::from_mask(found.lanes), load(found.distances.data()),
                                        Floats(std::numeric_limits<float>::infinity()));
        const int lane = place_of_least(distances);
        probes_.far[ray] = found.distances[lane];
        __builtin_prefetch(names_[ray] = &search_.tree.names[~items_[ray]][lane]);
        for (int corner = 0; corner < 3; ++corner) weights_[corner][ray] = found.weights[corner][lane];
    }

    const Search& search_;
    const LaneTree::Node* nodes_;
    const LaneTree::Leaf* leaves_;
    const LaneTree::Sieve* sieves_;
    Probes probes_;
    Agenda<FindsNearest> agenda_;
    ByRay<LaneTree::Item> items_;  ///< That each ray is to enter next.
    std::array<Found, FindsNearest ? twin_lane_count : 0> found_;
    // Of each ray's nearest hit so far.
    std::array<const Vec2<std::int32_t>*, twin_lane_count> names_;
    std::array<ByRay<float>, 3> weights_{};
};

}  // namespace

Hit<TwinFloats> nearest_hits(const Search& search) {
    if (const auto hits = is_narrow(search) ? search_beam(search, true) : std::nullopt) return *hits;
    Searcher<true> searcher(search);
    return searcher.hits(searcher.run());
}

LaneBits stopped_lanes(const Search& search) {
    if (const auto hits = is_narrow(search) ? search_beam(search, false) : std::nullopt)
        return bits_of(as_mask(hits->part != none));
    return Searcher<false>(search).run();
}

}  // namespace tondo
