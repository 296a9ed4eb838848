#include "trace/division.hpp"

#include "base/parallel.hpp"
#include "math/columns.hpp"

namespace tondo {
namespace {

/// Cuts are tried where the halves share more than this much of the whole's surface,
constexpr float least_overlap = 0.1F;
/// on the triangles that are longer than this much of it,
constexpr float least_cut_share = 0.125F;
/// and made if they leave less than this much of the cost.
constexpr float cut_gain = 0.97F;

/// One a lane.
template <Lane Float>
struct Planes {
    MaskOf<Float> is_x, is_y;  ///< Their axis.
    Float place;

    int axis() const { return is_x ? 0 : is_y ? 1 : 2; }
    TONDO_KERNEL Float along(const Vec3f& point) const {
        return select(is_x, Float(point.x), select(is_y, Float(point.y), Float(point.z)));
    }
    TONDO_KERNEL MaskOf<Float> has_before(const Box& box) const { return along(box.low + box.high) < 2 * place; }
};

template <Lane Float>
struct LaneBox {
    Vec3<Float> low = splat(Float(endless));
    Vec3<Float> high = splat(Float(-endless));

    TONDO_KERNEL void add(const MaskOf<Float>& lanes, const Vec3<Float>& other_low, const Vec3<Float>& other_high) {
        low = select(lanes, lesser(low, other_low), low);
        high = select(lanes, greater(high, other_high), high);
    }
};

/// Standing in two leaves, what dims a shadow ray would do so twice.
bool may_be_cut(const Part& part) {
    return part.topology == Topology::triangles && part.key_count == 1 && !may_dim(part);
}

/// What a triangle has before each plane, and behind it, within its box.
template <Lane Float>
TONDO_KERNEL std::array<LaneBox<Float>, 2> cut_triangle(const ElementBox& element, const Part& part,
                                                        const Planes<Float>& planes) {
    const auto corner = [&](int index) { return corner_of(part.keys[0], element.element, index); };
    const Vec3f a = corner(0);
    const Vec3f b = corner(1);
    const Vec3f c = corner(2);
    LaneBox<Float> section;
    LaneBox<Float> before;
    LaneBox<Float> behind;
    const auto add_edge = [&](const Vec3f& from, const Vec3f& to) __attribute__((always_inline)) {
        const Vec3<Float> point = spread<Float>(from);
        const Float start = planes.along(from) - planes.place;
        const Float end = planes.along(to) - planes.place;
        before.add(start < 0, point, point);
        behind.add(start >= 0, point, point);
        const Vec3<Float> crossing = point + spread<Float>(to - from) * (start / (start - end));
        section.add((start < 0) != (end < 0), crossing, crossing);
    };
    add_edge(a, b);
    add_edge(b, c);
    add_edge(c, a);
    const Float rounding = box_slack * largest(greater(greater(greater(a, b), c), -lesser(lesser(a, b), c)));
    const auto closed = [&](const LaneBox<Float>& side) __attribute__((always_inline)) {
        return LaneBox<Float>{greater(lesser(side.low, section.low - rounding), spread<Float>(element.box.low)),
                              lesser(greater(side.high, section.high + rounding), spread<Float>(element.box.high))};
    };
    return {closed(before), closed(behind)};
}

/// What lies before each plane, and behind it.
struct Tally {
    std::array<LaneBox<Floats>, 2> boxes;
    std::array<Ints, 2> counts{0, 0};

    TONDO_KERNEL void add(int side, Mask lanes, const Vec3<Floats>& low, const Vec3<Floats>& high) {
        boxes[side].add(lanes, low, high);
        counts[side] = select(lanes, counts[side] + 1, counts[side]);
    }
    void add(const Tally& other) {
        for (int side = 0; side < 2; ++side) {
            boxes[side].add(Mask(true), other.boxes[side].low, other.boxes[side].high);
            counts[side] += other.counts[side];
        }
    }
};

struct Choice {
    float cost = std::numeric_limits<float>::infinity();
    Planes<float> plane{};
    std::array<Box, 2> boxes{};
    bool cuts = false;
};

class Divider {
public:
    Divider(const ElementGroup& group, std::span<const Part> parts, int tested_together)
        : group_(group),
          parts_(parts),
          block_log2_(std::countr_zero(static_cast<unsigned>(tested_together))),
          least_cut_size_(least_cut_share * largest(group.box.high - group.box.low)) {}

    std::array<ElementGroup, 2> divide() {
        constexpr std::size_t samples = 32;
        try_planes<false>(centers(1 + group_.count / samples));
        if (!std::isfinite(best_.cost)) try_planes<false>(centers(1));
        // Trying takes most of the time, and small groups of a fine, even mesh gain nothing.
        const bool is_hopeless = group_.count <= 256 && group_.vain_cuts >= 2;
        if (!is_hopeless && group_.count < group_.room.size() && overlap() > least_overlap * group_.box.half_area()) {
            best_.cost *= cut_gain;
            try_planes<true>(group_.box);
            group_.vain_cuts = best_.cuts ? 0 : group_.vain_cuts + 1;
        }
        if (!std::isfinite(best_.cost)) return halve(group_);
        if (best_.cuts) cut_elements();

        // Without a branch, which could not be foreseen.
        ElementBox* const first = group_.room.data();
        ElementBox* behind = first;
        const Planes<float> plane = best_.plane;
        for (ElementBox& element : group_.elements()) {
            const bool is_before = plane.has_before(element.box);
            std::swap(element, *behind);
            behind += is_before;
        }
        const auto before = static_cast<std::size_t>(behind - first);
        return before == 0 || before == group_.count ? halve(group_) : share_room(group_, before, best_.boxes);
    }

    static std::array<ElementGroup, 2> share_room(const ElementGroup& group, std::size_t before,
                                                  const std::array<Box, 2>& boxes) {
        const std::size_t behind = group.count - before;
        const std::size_t spare = (group.room.size() - group.count) * before / group.count;
        const std::size_t moved = std::min(spare, behind);
        std::copy_n(&group.room[before], moved, group.room.data() + (group.count + spare - moved));
        return {{{group.room.first(before + spare), before, boxes[0], group.vain_cuts},
                 {group.room.subspan(before + spare), behind, boxes[1], group.vain_cuts}}};
    }

private:
    Box centers(std::size_t step) const {
        Box found = Box::empty();
        for (std::size_t index = 0; index < group_.count; index += step)
            found.add((group_.room[index].box.low + group_.room[index].box.high) * 0.5F);
        return found;
    }

    float overlap() const {
        if (!std::isfinite(best_.cost)) return endless;
        const auto& [first, second] = best_.boxes;
        const Box shared{greater(first.low, second.low), lesser(first.high, second.high)};
        return largest(shared.low - shared.high) > 0 ? 0 : shared.half_area();
    }

    TONDO_KERNEL bool is_to_cut(const ElementBox& element) const {
        return largest(element.box.high - element.box.low) > least_cut_size_ && may_be_cut(parts_[element.part]);
    }

    template <bool Cuts>
    Tally tally(std::span<const ElementBox> elements, const Planes<Floats>& planes) const {
        Tally found;
        for (const ElementBox& element : elements) {
            if (Cuts && is_to_cut(element)) {
                const auto [before, behind] = cut_triangle(element, parts_[element.part], planes);
                const Mask is_behind = planes.along(element.box.high) > planes.place;
                found.add(0, planes.along(element.box.low) < planes.place || !is_behind, before.low, before.high);
                found.add(1, is_behind, behind.low, behind.high);
            } else {
                const Mask is_before = planes.has_before(element.box);
                found.add(0, is_before, spread<Floats>(element.box.low), spread<Floats>(element.box.high));
                found.add(1, !is_before, spread<Floats>(element.box.low), spread<Floats>(element.box.high));
            }
        }
        return Tally(found);  // A copy, so that it is summed in registers.
    }

    template <bool Cuts>
    Tally tally_all(const Planes<Floats>& planes) const {
        constexpr std::size_t grain = 1 << 15;
        if (group_.count <= grain) return tally<Cuts>(group_.elements(), planes);
        std::vector<Tally> tallies((group_.count + grain - 1) / grain);
        parallel_ranges(group_.count, grain, [&](std::size_t begin, std::size_t end) {
            tallies[begin / grain] = tally<Cuts>(group_.room.subspan(begin, end - begin), planes);
        });
        for (const Tally& other : std::span(tallies).subspan(1)) tallies[0].add(other);
        return tallies[0];
    }

    /// Each axis has a plane, and a share of the rest by the length of `range` along it.
    template <bool Cuts>
    void try_planes(const Box& range) {
        const int plane_count = std::max(group_.count > 256 ? 16 : 8, lane_count);
        const Vec3f size = range.high - range.low;
        const float scale = to_float(plane_count - 3) / (size.x + size.y + size.z + 1e-30F);
        const int on_x = 1 + round_to_int(size.x * scale);
        const int on_x_and_y = 2 + round_to_int((size.x + size.y) * scale);
        for (int first = 0; first < plane_count; first += lane_count) {
            const Floats index = to_float(lane_indices() + first);
            Planes<Floats> planes{index < to_float(on_x), index < to_float(on_x_and_y)};
            const Floats start = planes.along(convert<float>(Vec3<int>{0, on_x, on_x_and_y}));
            const Floats end = planes.along(convert<float>(Vec3<int>{on_x, on_x_and_y, plane_count}));
            planes.place = planes.along(range.low) + planes.along(size) * (index - start + 1) / (end - start + 1);
            consider(planes, tally_all<Cuts>(planes), Cuts);
        }
    }

    TONDO_KERNEL void consider(const Planes<Floats>& planes, const Tally& tally, bool cuts) {
        const auto cost_of = [&](int side) {
            const Vec3<Floats> size = tally.boxes[side].high - tally.boxes[side].low;
            return (size.x * size.y + size.y * size.z + size.z * size.x) *
                   to_float(((tally.counts[side] - 1) >> block_log2_) + 1);
        };
        const auto [before, behind] = tally.counts;
        const Mask fits = as_mask(min(before, behind) > 0 && before + behind <= static_cast<int>(group_.room.size()));
        const Floats costs = select(fits, cost_of(0) + cost_of(1), Floats(std::numeric_limits<float>::infinity()));
        const int lane = lowest_bit(bits_of(costs == least_lane(costs)) | 1U << (lane_count - 1));
        if (!(lanes_of(costs)[lane] < best_.cost)) return;
        const auto pick = [&](Floats values) { return lanes_of(values)[lane]; };
        best_ = {pick(costs),
                 {(bits_of(planes.is_x) >> lane & 1) != 0, (bits_of(planes.is_y) >> lane & 1) != 0, pick(planes.place)},
                 {},
                 cuts};
        for (int side = 0; side < 2; ++side)
            best_.boxes[side] = {each(tally.boxes[side].low, pick), each(tally.boxes[side].high, pick)};
    }

    void cut_elements() {
        const Planes<float> plane = best_.plane;
        const int axis = plane.axis();
        for (ElementBox& element : group_.elements()) {
            if (element.box.low[axis] >= plane.place || element.box.high[axis] <= plane.place || !is_to_cut(element))
                continue;
            auto [before, behind] = cut_triangle(element, parts_[element.part], plane);
            before.high[axis] = min(before.high[axis], plane.place);
            behind.low[axis] = max(behind.low[axis], plane.place);
            const bool has_before = largest(before.low - before.high) <= 0;
            const bool has_behind = largest(behind.low - behind.high) <= 0;
            if (has_before && has_behind)
                group_.room[group_.count++] = {{behind.low, behind.high}, element.part, element.element};
            if (has_before || has_behind)
                element.box = has_before ? Box{before.low, before.high} : Box{behind.low, behind.high};
        }
    }

    ElementGroup group_;
    std::span<const Part> parts_;
    int block_log2_;
    float least_cut_size_;
    Choice best_;
};

}  // namespace

std::array<ElementGroup, 2> divide(const ElementGroup& group, std::span<const Part> parts, int tested_together) {
    return Divider(group, parts, tested_together).divide();
}

std::array<ElementGroup, 2> halve(const ElementGroup& group) {
    return Divider::share_room(group, group.count / 2, {group.box, group.box});
}

}  // namespace tondo
