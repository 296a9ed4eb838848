#include "prepare/light_tree.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "math/color.hpp"
#include "math/vectors.hpp"

namespace tondo {
namespace {

struct Item {
    Bounds bounds;
    Vec3f axis;
    float spread;  ///< Radians, as is the next.
    float reach;
    float power;  ///< The greatest intensity.
    float inverse_range2;
    int emitter;
};

Item item_of(const Emitter<float>& emitter, int index) {
    const LampValues<float>& lamp = emitter.lamp;
    Item item{.axis = lamp.backward * -1.F,
              .spread = pi,
              .reach = pi / 2,
              .power = luminance(lamp.intensity),
              .inverse_range2 = lamp.inverse_range2,
              .emitter = index};
    if (emitter.sides == 0) {
        item.bounds.add(convert<double>(lamp.position - lamp.radius));
        item.bounds.add(convert<double>(lamp.position + lamp.radius));
        if (lamp.cone_scale > 0) {
            item.spread = 0;
            item.reach = std::acos(clamp(-lamp.cone_offset / lamp.cone_scale, 0, 1));
        }
        return item;
    }
    for (const Vec3f& edge : {Vec3f{}, lamp.backward, emitter.second_edge})
        item.bounds.add(convert<double>(lamp.position + edge));
    const Vec3d normal = cross(convert<double>(lamp.backward), convert<double>(emitter.second_edge));
    item.axis = convert<float>(normalize(normal));
    item.spread = abs(emitter.sides) == 2 ? pi : 0;
    item.power *= static_cast<float>(length(normal) / 2);
    if (emitter.sides < 0) item.axis = -item.axis;
    return item;
}

LightNode<float> node_around(std::span<const Item> items) {
    Bounds bounds;
    double power = 0;
    for (const Item& item : items) {
        bounds.add(item.bounds);
        power += item.power;
    }
    return {convert<float>(bounds.center()), static_cast<float>(power), convert<float>(bounds.size() * 0.5001)};
}

LightCone<float> cone_around(std::span<const Item> items) {
    Vec3d sum{};
    float reach = 0;
    float inverse_range2 = endless;
    for (const Item& item : items) {
        sum = sum + convert<double>(item.axis);
        reach = max(reach, item.reach);
        inverse_range2 = min(inverse_range2, item.inverse_range2);
    }
    const Vec3f axis = convert<float>(normalize(sum));
    float spread = axis == Vec3f{} ? pi : 0;
    for (const Item& item : items) {
        if (spread < pi) spread = max(spread, item.spread + std::acos(clamp(dot(axis, item.axis), -1, 1)));
    }
    constexpr float slack = 1e-3F;
    return {axis, std::cos(min(spread + slack, pi)), std::cos(reach), inverse_range2};
}

/// Puts the items of the first child first, and returns their number. The cut makes power times size least.
std::size_t split(std::span<Item> items) {
    Bounds centers;
    for (const Item& item : items) centers.add(item.bounds.center());
    const Vec3d size = centers.size();
    const int axis = largest_axis(size);
    if (size[axis] == 0) return items.size() / 2;

    constexpr int bin_count = 16;
    struct Bin {
        Bounds bounds;
        double power = 0;
    };
    const auto bin_of = [&](const Item& item) {
        return std::min(static_cast<int>((item.bounds.center()[axis] - centers.low[axis]) / size[axis] * bin_count),
                        bin_count - 1);
    };
    std::array<Bin, bin_count> bins;
    for (const Item& item : items) {
        Bin& bin = bins[bin_of(item)];
        bin.bounds.add(item.bounds);
        bin.power += item.power;
    }
    std::array<double, bin_count> costs{};
    Bin before;
    Bin after;
    const auto grow = [](Bin& sum, const Bin& bin) {
        sum.bounds.add(bin.bounds);
        sum.power += bin.power;
        return sum.power * dot(sum.bounds.size(), sum.bounds.size());
    };
    for (int cut = 1; cut < bin_count; ++cut) {
        costs[cut] += grow(before, bins[cut - 1]);
        costs[bin_count - cut] += grow(after, bins[bin_count - cut]);
    }
    const auto cut = std::min_element(costs.begin() + 1, costs.end()) - costs.begin();
    return std::ranges::partition(items, [&](const Item& item) { return bin_of(item) < cut; }).begin() - items.begin();
}

/// A tree of n leaves takes the 2n - 1 nodes from `root` on.
void build(std::span<Item> items, int root, std::span<LightNode<float>> nodes, std::span<LightCone<float>> cones,
           std::span<std::int32_t> leaves) {
    nodes[root] = node_around(items);
    if (!cones.empty()) {
        LightCone<float>& cone = cones[root] = cone_around(items);
        cone.sin_spread = std::sqrt(1 - square(cone.cos_spread));
        cone.radius = length(nodes[root].half_size);
    }
    if (items.size() == 1) {
        nodes[root].link = float_from_bits(-1 - items[0].emitter);
        leaves[items[0].emitter] = root;
        return;
    }
    const std::size_t count = split(items);
    const int second = root + 2 * static_cast<int>(count);
    nodes[root].link = float_from_bits(second);
    const auto build_child = [&](std::size_t child) {
        build(child == 0 ? items.first(count) : items.subspan(count), child == 0 ? root + 1 : second, nodes, cones,
              leaves);
    };
    if (items.size() > 4096) return parallel_for(2, build_child);
    build_child(0);
    build_child(1);
}

}  // namespace

LightTree::LightTree(std::vector<Emitter<float>> emitters) : emitters_(std::move(emitters)), leaves_(emitters_.size()) {
    if (emitters_.empty()) return;
    std::vector<Item> items;
    for (const Emitter<float>& emitter : emitters_) items.push_back(item_of(emitter, static_cast<int>(items.size())));
    nodes_.resize(2 * items.size() - 1);
    if (std::ranges::any_of(items, [](const Item& item) { return item.spread < pi || item.inverse_range2 > 0; }))
        cones_.resize(nodes_.size());
    build(items, 0, nodes_, cones_, leaves_);
}

}  // namespace tondo
