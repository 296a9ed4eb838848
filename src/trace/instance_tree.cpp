#include "trace/instance_tree.hpp"

#include <map>

#include "math/columns.hpp"
#include "trace/agenda.hpp"
#include "trace/lane_nodes.hpp"
#include "trace/probes.hpp"

namespace tondo {
namespace {

/// Rays are faster without instances, so copies are made of this many triangles, at about 70 bytes each.
constexpr std::size_t most_copied_triangles = std::size_t{1} << 21;

struct InstanceRules {
    static constexpr int width = lane_count;
    static constexpr int tested_together = 1;
    static constexpr int most_in_leaf = 1;
    static constexpr float test_cost = 1;
};

/// Parts with the same one can share a tree.
using Prototype = std::tuple<const void*, bool, bool, bool>;

Prototype prototype_of(const Part& part) {
    return {part.keys[0].mesh.elements, is_doubtful(part), part.is_double_sided, may_dim(part)};
}

Transform placement_of(const Part& part) {
    const Affine& map = part.keys[0].placement.from_mesh;
    return {convert<double>(map.x), convert<double>(map.y), convert<double>(map.z), convert<double>(map.origin)};
}

bool can_be_instanced(const Part& part) {
    const Transform map = placement_of(part);
    return is_still_mesh(part) &&
           std::abs(map.determinant()) > 1e-4 * std::pow(std::max({length(map.x), length(map.y), length(map.z)}), 3);
}

/// The prototypes whose copies would take most memory, until the rest fit. Each maps to a part that has it.
std::map<Prototype, const Part*> choose_prototypes(std::span<const Part> parts) {
    std::map<Prototype, std::pair<std::size_t, const Part*>> uses;
    for (const Part& part : parts) {
        if (!can_be_instanced(part)) continue;
        const auto [use, is_first] = uses.try_emplace(prototype_of(part), 0, &part);
        if (!is_first) use->second.first += part.element_count;
    }
    std::vector<std::pair<std::size_t, const Part*>> costs;
    for (const auto& [prototype, cost] : uses) costs.push_back(cost);
    std::ranges::sort(costs);
    std::map<Prototype, const Part*> chosen;
    for (std::size_t copied = 0; const auto& [triangles, part] : costs) {
        copied += triangles;
        if (copied > most_copied_triangles) chosen[prototype_of(*part)] = part;
    }
    return chosen;
}

/// Around the boxes of a mesh's root, once they are placed.
Box placed_box(const LaneTree::Node& root, const Affine& placement) {
    const auto side = [&](int which) {
        return Vec3<Floats>{load(root.sides[0][which].data()), load(root.sides[1][which].data()),
                            load(root.sides[2][which].data())};
    };
    const Mask is_used = side(0).x <= side(1).x;
    const Vec3<Floats> center = placement.point((side(0) + side(1)) * 0.5F);
    const Vec3<Floats> reach = placement.magnitudes().vector((side(1) - side(0)) * 0.5F);
    const auto least = [&](Floats values) { return least_lane(select(is_used, values, Floats(endless))); };
    return {each(center - reach, least), -each(-center - reach, least)};
}

}  // namespace

InstanceTree::InstanceTree(std::span<const Part> parts) : is_held_(parts.size()) {
    std::map<Prototype, LaneTree::Item> roots;
    for (const auto& [prototype, part] : choose_prototypes(parts)) {
        const PartKey unplaced{part->keys[0].mesh, {}};
        Part mesh = *part;
        mesh.keys = &unplaced;
        roots[prototype] = static_cast<LaneTree::Item>(meshes_.nodes.size());
        meshes_.add(box_triangles({&mesh, 1}, is_still_mesh));
    }

    // Each box has its mesh's root in place of an element.
    ElementBoxes boxes{parts};
    for (int index = 0; index < std::ssize(parts); ++index) {
        const auto root = roots.find(prototype_of(parts[index]));
        if (root == roots.end() || !can_be_instanced(parts[index])) continue;
        is_held_[index] = true;
        boxes.boxes.push_back(
            {placed_box(meshes_.nodes[root->second], parts[index].keys[0].placement.from_mesh), index, root->second});
    }
    boxes.count = boxes.boxes.size();
    if (boxes.count == 0) return;

    const FoldedTree<InstanceRules> folded(std::move(boxes));
    std::vector<const FoldedBranch<InstanceRules>*> leaves;
    most_waiting_ = add_node(folded.root(), nodes_, leaves, 0);
    for (const auto* const leaf : leaves) {
        const auto [box, part, root] = *leaf->elements;
        const Affine inverse(placement_of(parts[part]).inverse());
        instances_.push_back({{inverse.x, inverse.y, inverse.z},
                              parts[part].keys[0].placement.from_mesh.origin,
                              float_from_bits(root),
                              float_from_bits(part)});
    }
}

/// Searches the mesh of each lane's instance. Distances are the same there, as directions are not made unit again.
Hit<TwinFloats> InstanceTree::enter(const Search& search, const TwinInts& instances, LaneBits lanes,
                                    const TwinFloats& far, bool finds_nearest) const {
    const Instance<TwinFloats> instance = fetch<Instance, TwinFloats>(instances_.data(), instances);
    const auto in_mesh = [&](const Vec3<TwinFloats>& vector) __attribute__((always_inline)) {
        const auto& [x, y, z] = instance.mesh_from_offset;
        return x * vector.x + y * vector.y + z * vector.z;
    };
    const Ray<TwinFloats> rays{in_mesh(search.rays.origin - instance.origin), search.rays.near,
                               in_mesh(search.rays.direction), far};
    const TwinInts parts = float_bits(instance.part);
    const auto stops = [&](Hit<float> hit, int lane, bool is_back) {
        hit.part = lane_of(parts, lane);
        return search.stops(hit, lane, is_back);
    };
    const Search inner{
        meshes_, rays, lanes, search.is_from_camera, search.doubted, std::cref(stops), float_bits(instance.root)};
    if (!finds_nearest) return {select(twin_mask(tondo::stopped_lanes(inner)), parts, TwinInts(none)), 0, {0, 0}, 0};
    Hit<TwinFloats> hits = nearest_hits(inner);
    hits.part = select(as_mask(hits.part != none), parts, TwinInts(none));
    return hits;
}

/// Rays that have come to an instance wait for the others, so that they enter the meshes together.
template <bool FindsNearest>
void InstanceTree::search_instances(const Search& search, Hit<TwinFloats>& hits) const {
    thread_local Buffer<std::int32_t> stacks;
    Probes probes(search.rays);
    probes.far.set(hits.distance);
    Agenda<FindsNearest> agenda(most_waiting_, search.lanes, stacks);
    ByLane<LaneTree::Item> items{};
    const auto take_next = [&](std::size_t ray)
                               __attribute__((always_inline)) { return agenda.take(ray, probes.far[ray], items[ray]); };
    for (LaneBits going = search.sound_lanes(); going != 0;) {
        if (const LaneBits at_nodes = going & bits_of(as_mask(items.all() >= 0)); at_nodes != 0) {
            for_each_lane(at_nodes, [&](std::size_t ray) __attribute__((always_inline)) {
                agenda.add(ray, probes, nodes_[items[ray]]);
            });
            going = (going & ~at_nodes) | those_that(at_nodes, take_next);
            continue;
        }
        const Hit<TwinFloats> found =
            enter(search, select(twin_mask(going), -1 - items.all(), TwinInts(0)), going, hits.distance, FindsNearest);
        const TwinMask is_hit = as_mask(found.part != none);
        hits.replace(hits.yields_to(found), found);
        probes.far.set(hits.distance);
        going = those_that(FindsNearest ? going : going & ~bits_of(is_hit), take_next);
    }
}

void InstanceTree::find_nearer(const Search& search, Hit<TwinFloats>& hits) const {
    if (!nodes_.empty()) search_instances<true>(search, hits);
}

LaneBits InstanceTree::stopped_lanes(const Search& search) const {
    if (nodes_.empty()) return 0;
    Hit<TwinFloats> hits{none, 0, {0, 0}, search.rays.far};
    search_instances<false>(search, hits);
    return bits_of(as_mask(hits.part != none));
}

}  // namespace tondo
