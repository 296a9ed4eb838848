// A ray's next step depends on its last, and on a branch that cannot be foreseen. So the rays take turns, a step each,
// and no step branches on what it finds: the processor then works on several at once.

#include "trace/lane_search.hpp"

#include "trace/agenda.hpp"
#include "trace/beam_search.hpp"
#include "trace/probes.hpp"

namespace tondo {
namespace {

thread_local Buffer<std::int32_t> stacks;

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
          agenda_(search.tree.most_waiting, search.lanes, stacks) {}

    /// Returns the rays that hit.
    TONDO_KERNEL LaneBits run() {
        LaneBits at_nodes = search_.tree.nodes.empty() ? 0 : search_.sound_lanes();
        LaneBits at_leaves = 0;
        LaneBits all_hits = 0;
        items_.set(search_.roots);
        while ((at_nodes | at_leaves) != 0) {
            for_each_lane(at_nodes, [&](std::size_t ray) __attribute__((always_inline)) {
                agenda_.add(ray, probes_, nodes_[items_[ray]]);
            });
            const LaneBits hits =
                those_that(at_leaves, [&](std::size_t ray) __attribute__((always_inline)) { return enter_leaf(ray); });
            if constexpr (FindsNearest)
                for_each_lane(hits, [&](std::size_t ray)
                                        __attribute__((always_inline)) { keep_hit(ray, (all_hits >> ray & 1) != 0); });
            all_hits |= hits;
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
        ByLane<std::int32_t> part;
        ByLane<std::int32_t> element;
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

    TONDO_KERNEL void keep_hit(std::size_t ray, bool has_hit) {
        const Found& found = found_[ray];
        const Floats distances = select(Mask::from_mask(found.lanes), load(found.distances.data()),
                                        Floats(std::numeric_limits<float>::infinity()));
        const float nearest = float_from_bits(least_lane(float_bits(distances)));
        const int lane = std::bit_width(bits_of(distances == nearest)) - 1;
        const Vec2<std::int32_t>* const name = &search_.tree.names[~items_[ray]][lane];
        if (nearest == probes_.far[ray] && has_hit && !wins_tie(name->x, name->y, names_[ray]->x, names_[ray]->y))
            return;
        probes_.far[ray] = nearest;
        __builtin_prefetch(names_[ray] = name);
        for (int corner = 0; corner < 3; ++corner) weights_[corner][ray] = found.weights[corner][lane];
    }

    const Search& search_;
    const LaneTree::Node* nodes_;
    const LaneTree::Leaf* leaves_;
    const LaneTree::Sieve* sieves_;
    Probes probes_;
    Agenda<FindsNearest> agenda_;
    ByLane<LaneTree::Item> items_;  ///< That each ray is to enter next.
    std::array<Found, FindsNearest ? twin_lane_count : 0> found_;
    // Of each ray's nearest hit so far.
    std::array<const Vec2<std::int32_t>*, twin_lane_count> names_;
    std::array<ByLane<float>, 3> weights_{};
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
