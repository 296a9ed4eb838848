// One search serves all the rays: it meets boxes and triangles with a beam that holds them, and only the few triangles
// that are left are met by each ray. A beam that is wide for the triangles is given up, and its rays go one by one.

#include "trace/beam_search.hpp"

#include "math/by_lane.hpp"
#include "trace/triangle_test.hpp"

namespace tondo {
namespace {

struct Span {
    float low, high;

    TONDO_KERNEL Span(const TwinFloats& values, const TwinMask& lanes) {
        const TwinFloats filled = select(lanes, values, TwinFloats(lane_of(values, lowest_bit(bits_of(lanes)))));
        low = least_lane(min(filled.first, filled.second));
        high = -least_lane(-max(filled.first, filled.second));
    }
    TONDO_KERNEL float middle() const { return (low + high) / 2; }
    /// With room for rounding.
    TONDO_KERNEL float radius() const { return (high - low) / 2 + box_slack * max(high, -low); }
};

class BeamSearcher {
public:
    TONDO_KERNEL explicit BeamSearcher(const Search& search)
        : search_(search), tree_(search.tree), hits_{none, 0, {0, 0}, search.rays.far} {}

    /// Returns whether it came to the end.
    TONDO_KERNEL bool run(bool finds_nearest) {
        aim();
        // A key is where the beam enters an item, with the item's place in the low bits.
        constexpr int place_bits = 2 * most_waiting - 1;
        std::array<float, most_waiting + lane_count> entries;
        std::array<LaneTree::Item, most_waiting + lane_count> items;
        store(entries.data(), Floats(0));
        items[0] = lane_of(search_.roots, lowest_bit(search_.lanes));
        for (int count = 1; count > 0;) {
            if (work_ > most_work || count > most_waiting) return false;
            Ints keys = std::numeric_limits<int>::max();
            for (int first = 0; first < count; first += lane_count) {
                const Ints key = (float_bits(load(&entries[first])) & ~place_bits) | (lane_indices() + first);
                keys = select(first_lanes(count - first), min(keys, key), keys);
            }
            const int nearest = least_lane(keys) & place_bits;
            const LaneTree::Item item = std::exchange(items[nearest], items[--count]);
            if (float_from_bits(float_bits(std::exchange(entries[nearest], entries[count])) & ~place_bits) > far_)
                break;
            ++work_;
            if (item < 0) {
                const LaneBits triangles = touched(tree_.leaves[~item]);
                // If the beam were given up later, the rays would be dimmed again.
                if (!finds_nearest && (triangles & tree_.sieves[~item].dimming) != 0) return false;
                work_ += std::popcount(triangles);
                bool has_hit = false;
                for (LaneBits left = triangles; left != 0; left &= left - 1)
                    has_hit |= meet_triangle(~item, lowest_bit(left));
                if (!has_hit) continue;
                if (!finds_nearest) open_ &= bits_of(as_mask(hits_.part == none));
                if (open_ == 0) break;
                far_ = Span(hits_.distance, lanes_).high;
                continue;
            }
            Floats entry;
            const LaneSelection met(meet(tree_.nodes[item], entry));
            store(&entries[count], met.pack(entry));
            store(&items[count], met.pack(load(tree_.nodes[item].children.data())));
            count += met.count();
        }
        return true;
    }

    const Hit<TwinFloats>& hits() const { return hits_; }

private:
    static constexpr int most_waiting = 64;
    /// Items and triangles that take about as long as the rays would one by one.
    static constexpr int most_work = 200;

    TONDO_KERNEL void aim() {
        const Ray<TwinFloats>& rays = search_.rays;
        const int last = largest_axis(absolute(lane_of(rays.direction, lowest_bit(search_.lanes))));
        axes_ = {(last + 1) % 3, (last + 2) % 3, last};
        slowness_ = 1 / rays.direction[last];
        for (int axis = 0; axis < 3; ++axis) {
            const Span start(origin_[axis] = rays.origin[axes_[axis]], lanes_);
            center_[axis] = start.middle();
            spread_[axis] = start.radius();
            const Span way(axis < 2 ? slope_[axis] = rays.direction[axes_[axis]] * slowness_ : slowness_, lanes_);
            middle_[axis] = way.middle();
            fan_[axis] = way.radius();
        }
        // The beam starts in one plane, as wide as its rays are there.
        for (int axis = 0; axis < 2; ++axis) {
            spread_[axis] += spread_.z * (abs(middle_[axis]) + fan_[axis]);
            fan_[axis] += box_slack;
        }
        far_ = Span(hits_.distance, lanes_).high;
    }

    /// Gives how far the rays have gone, at least, when they enter each box.
    TONDO_KERNEL LaneBits meet(const LaneTree::Node& node, Floats& entry) const {
        const auto side = [&](int axis, int which) {
            return load(node.sides[axes_[axis]][which].data()) - center_[axis];
        };
        // In steps along the beam's axis, from its start.
        const bool rises = middle_.z > 0;
        const float forward = rises ? 1.F : -1.F;
        Floats in = max(Floats(-spread_.z), side(2, rises ? 0 : 1) * forward);
        Floats out = side(2, rises ? 1 : 0) * forward;
        for (int axis = 0; axis < 2; ++axis) {
            const float width = spread_[axis] + 2 * spread_.z * fan_[axis];
            const auto bound = [&](Floats gap, float rate) __attribute__((always_inline)) {
                const Floats steps = gap * (1 / copysign(max(abs(rate), 1e-18F), rate));
                in = select(Mask(!std::signbit(rate)), max(in, steps), in);
                out = select(Mask(std::signbit(rate)), min(out, steps), out);
            };
            bound(side(axis, 0) - width, middle_[axis] * forward + fan_[axis]);
            bound(-width - side(axis, 1), fan_[axis] - middle_[axis] * forward);
        }
        entry = max(Floats(0), in - spread_.z) * (abs(middle_.z) - fan_.z);
        return bits_of(in <= out && entry <= far_);
    }

    /// The triangles that, seen along the beam, touch the rectangle that holds it.
    TONDO_KERNEL LaneBits touched(const LaneTree::Leaf& leaf) const {
        const auto corner = [&](int index) {
            const auto along = [&](int axis) { return load(leaf.corners[axes_[axis]][index].data()) - center_[axis]; };
            return Vec3<Floats>{along(0), along(1), along(2)};
        };
        const Slant slant{{middle_.x, middle_.y}, 0};
        const Vec3<Floats> first = corner(0);
        const Vec3<Floats> second = corner(1);
        const Vec3<Floats> third = corner(2);
        const Floats depth = max(max(abs(first.z), abs(second.z)), abs(third.z));
        const Vec2<Floats> a = slant.seen(first);
        const Vec2<Floats> b = slant.seen(second);
        const Vec2<Floats> c = slant.seen(third);
        const Vec2<Floats> low{min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y)};
        const Vec2<Floats> high{max(max(a.x, b.x), c.x), max(max(a.y, b.y), c.y)};
        const Floats rounding = box_slack * (high.x - low.x + high.y - low.y);
        const Vec2<Floats> reach{multiply_add(depth, Floats(fan_.x), rounding + spread_.x),
                                 multiply_add(depth, Floats(fan_.y), rounding + spread_.y)};
        Mask left(true);
        Mask right(true);
        for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
            const Floats margin = reach.x * abs(to.y - from.y) + reach.y * abs(to.x - from.x);
            const Floats area = signed_area(from, to);
            left = left && area <= margin;
            right = right && area >= -margin;
        }
        return bits_of((left || right) && max(low.x, -high.x) <= reach.x && max(low.y, -high.y) <= reach.y);
    }

    /// Returns whether a ray has hit.
    TONDO_KERNEL bool meet_triangle(int leaf, int lane) {
        const auto [part, element] = tree_.names[leaf][lane];
        const auto meet_half = [&](Floats TwinFloats::* half, int first_ray,
                                   LaneBits& rays) __attribute__((always_inline)) {
            const auto corner = [&](int index) {
                const auto along = [&](int axis) {
                    return tree_.leaves[leaf].corners[axes_[axis]][index][lane] - origin_[axis].*half;
                };
                return Vec3<Floats>{along(0), along(1), along(2)};
            };
            const Meeting meeting =
                meet_triangles({corner(0), corner(1), corner(2)}, {{slope_[0].*half, slope_[1].*half}, slowness_.*half},
                               search_.rays.near.*half, hits_.distance.*half);
            const LaneTree::Sieve& sieve = tree_.sieves[leaf];
            const LaneBits backs = bits_of(meeting.facing > 0) ^ -(sieve.mirrored >> lane & 1);
            LaneBits met = bits_of(meeting.is_hit) & open_ >> first_ray;
            if (search_.is_from_camera) met &= ~(backs & -(sieve.single_sided >> lane & 1));
            if (((sieve.doubtful | search_.doubted) >> lane & 1) != 0) {
                met = meeting.keep(met, all_lanes, [&](int ray, const Vec2f& weights, float distance) {
                    return search_.stops({part, element, weights, distance}, first_ray + ray, (backs >> ray & 1) != 0);
                });
            }
            rays |= met << first_ray;
            return meeting;
        };
        LaneBits rays = 0;
        const Meeting first = meet_half(&TwinFloats::first, 0, rays);
        const Meeting second = meet_half(&TwinFloats::second, lane_count, rays);
        if (rays == 0) return false;
        const Hit<TwinFloats> found{part,
                                    element,
                                    {{first.shares().x, second.shares().x}, {first.shares().y, second.shares().y}},
                                    {first.distance, second.distance}};
        hits_.replace(twin_mask(rays) && hits_.yields_to(found), found);
        return true;
    }

    const Search& search_;
    const LaneTree& tree_;
    Hit<TwinFloats> hits_;
    LaneBits open_ = search_.lanes;  ///< The rays that still look for a hit.
    TwinMask lanes_ = twin_mask(search_.lanes);
    std::array<int, 3> axes_;  ///< Turned, so that the rays run mostly along the last. All below is in their order.
    Vec3<TwinFloats> origin_;
    std::array<TwinFloats, 2> slope_;
    TwinFloats slowness_;
    Vec3f center_, spread_;  ///< Of the origins.
    Vec3f middle_, fan_;     ///< Of the two slopes and the slowness.
    float far_;
    int work_ = 0;
};

}  // namespace

std::optional<Hit<TwinFloats>> search_beam(const Search& search, bool finds_nearest) {
    BeamSearcher searcher(search);
    return searcher.run(finds_nearest) ? std::optional(searcher.hits()) : std::nullopt;
}

}  // namespace tondo
