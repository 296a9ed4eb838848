#include "trace/radiosity/patch_mesh.hpp"

#include <numeric>
#include <ranges>

#include "base/fail.hpp"
#include "base/integers.hpp"
#include "base/parallel.hpp"
#include "scene/weld.hpp"

namespace tondo {
namespace {

/// Every instance has patches of its own, at about a kilobyte each.
constexpr std::size_t most_patch_triangles = std::size_t{1} << 24;

}  // namespace

PatchMesh::PatchMesh(const TracedScene& scene) {
    std::size_t count = 0;
    for (const Part& part : scene.parts()) {
        first_patches_.push_back(static_cast<int>(count));
        count += has_patches(part) ? part.element_count : 0;
        if (count > most_patch_triangles)
            fail("the radiosity mode takes at most {} triangles; use --mode path", most_patch_triangles);
    }
    patches_.resize(count);
    std::vector<Vec3f> corners(3 * count);
    std::vector<Vec3f> normals(3 * count);
    parallel_for(scene.parts().size(), [&](std::size_t index) {
        const Part& part = scene.parts()[index];
        const auto& [mesh, placement] = part.keys[0];
        for (int element = 0; element < part.element_count && has_patches(part); ++element) {
            const std::size_t patch = first_patches_[index] + element;
            patches_[patch] = {
                .weights = {{{0, 0}, {1, 0}, {0, 1}}}, .part = static_cast<int>(index), .element = element};
            const auto row = [&](int corner, int offset) {
                return mesh.vertices[mesh.elements[element].xyz()[corner] / 4 + offset].xyz();
            };
            const std::span own(&corners[3 * patch], 3);
            for (int corner = 0; corner < 3; ++corner) own[corner] = placement.from_mesh.point(row(corner, 0));
            const Vec3f front =
                convert<float>(normalize(cross(convert<double>(own[1] - own[0]), convert<double>(own[2] - own[0])))) *
                placement.handedness;
            for (int corner = 0; corner < 3; ++corner) {
                const Vec3f given =
                    mesh.layout.has_normals ? normalize(placement.normal_from_mesh.vector(row(corner, 1))) : Vec3f{};
                normals[3 * patch + corner] = given == Vec3f{} ? front : given * std::copysign(1.F, dot(given, front));
            }
        }
    });
    add_nodes(corners, normals);
    leaves_.resize(count);
    std::iota(leaves_.begin(), leaves_.end(), 0);
}

void PatchMesh::add_nodes(std::span<const Vec3f> corners, std::span<const Vec3f> normals) {
    // Walls that were placed one by one meet only to within rounding.
    std::vector<Vec3f> rounded(corners.size());
    std::ranges::transform(corners, rounded.begin(), [](const Vec3f& corner) { return each(corner * 0x1p22F, rintf); });
    const std::vector<std::uint32_t> firsts = weld(rounded, {}, {});

    constexpr float smooth_cosine = 0.9F;
    std::vector<int> place_of(corners.size());
    std::vector<int> first_node;  // By place; the others there follow by `next_node`.
    std::vector<int> next_node;
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        if (firsts[corner] == corner) {
            place_of[corner] = static_cast<int>(places_.size());
            places_.push_back(corners[corner]);
            first_node.push_back(none);
        }
        const int place = place_of[firsts[corner]];
        // At the tip of a fine cone, any of the many normals will do.
        constexpr int longest_search = 32;
        int node = first_node[place];
        for (int tries = 0; node != none && tries < longest_search &&
                            dot(normalize(nodes_[node].normal), normals[corner]) < smooth_cosine;
             ++tries)
            node = next_node[node];
        if (node == none) {
            node = static_cast<int>(nodes_.size());
            nodes_.push_back({place, {}});
            next_node.push_back(std::exchange(first_node[place], node));
        }
        nodes_[node].normal = nodes_[node].normal + normals[corner];
        patches_[corner / 3].nodes[corner % 3] = node;
    }
    for (Node& node : nodes_) node.normal = normalize(node.normal);
}

std::uint64_t PatchMesh::key_of(const Patch& patch, int edge) const {
    return pair_key(nodes_[patch.nodes[edge]].place, nodes_[patch.nodes[(edge + 1) % 3]].place);
}

float PatchMesh::length_of(const Patch& patch, int edge) const {
    return length(position(patch.nodes[edge]) - position(patch.nodes[(edge + 1) % 3]));
}

int PatchMesh::longest_edge(const Patch& patch, const Cuts* among) const {
    int longest = none;
    for (int edge = 0; edge < 3; ++edge) {
        if (among != nullptr && !among->contains(key_of(patch, edge))) continue;
        if (longest == none || length_of(patch, edge) > length_of(patch, longest)) longest = edge;
    }
    return longest;
}

bool PatchMesh::refine(const Urgency& urgency, int most_added) {
    std::vector<std::pair<float, std::uint64_t>> edges(leaves_.size());
    parallel_ranges(leaves_.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
        for (std::size_t leaf = begin; leaf < end; ++leaf) {
            const Patch& patch = patches_[leaves_[leaf]];
            for (int edge = 0; edge < 3; ++edge)
                edges[leaf] = std::max(edges[leaf],
                                       {urgency(patch.nodes[edge], patch.nodes[(edge + 1) % 3]), key_of(patch, edge)});
        }
    });
    std::erase_if(edges, [](const auto& edge) { return !(edge.first > 0); });
    std::ranges::sort(edges, std::greater());
    edges.resize(std::min<std::size_t>(edges.size(), std::max(most_added - added_, 0) / 3));
    if (edges.empty()) return false;

    Cuts cuts;
    std::vector<bool> is_end(places_.size());
    const auto mark = [&](std::uint64_t key) {
        if (!cuts.try_emplace(key, static_cast<int>(places_.size())).second) return false;
        is_end[key >> 32] = is_end[key & UINT32_MAX] = true;
        places_.push_back((places_[key >> 32] + places_[key & UINT32_MAX]) / 2.F);
        return true;
    };
    const auto is_cut = [&](const Patch& patch) {
        return std::ranges::count_if(patch.nodes, [&](int node) { return is_end[nodes_[node].place]; }) > 1 &&
               longest_edge(patch, &cuts) != none;
    };
    for (const auto& [need, key] : edges) mark(key);
    // A patch is cut across its longest edge first, which keeps it from growing thin.
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const int leaf : leaves_)
            has_grown |= is_cut(patches_[leaf]) && mark(key_of(patches_[leaf], longest_edge(patches_[leaf])));
    }

    std::unordered_map<std::uint64_t, int> middles;
    std::vector<int> leaves;
    for (const int leaf : leaves_) is_cut(patches_[leaf]) ? cut(leaf, cuts, middles, leaves) : leaves.push_back(leaf);
    leaves_ = std::move(leaves);
    return true;
}

/// `middles` holds the new nodes, by the nodes at the ends of their edges.
void PatchMesh::cut(int patch, const Cuts& cuts, std::unordered_map<std::uint64_t, int>& middles,
                    std::vector<int>& leaves) {
    const Patch whole = patches_[patch];
    const int from = longest_edge(whole, &cuts);
    if (from == none) return leaves.push_back(patch);
    const int to = (from + 1) % 3;
    const auto [middle, is_new] =
        middles.try_emplace(pair_key(whole.nodes[from], whole.nodes[to]), static_cast<int>(nodes_.size()));
    if (is_new)
        nodes_.push_back({cuts.at(key_of(whole, from)),
                          normalize(nodes_[whole.nodes[from]].normal + nodes_[whole.nodes[to]].normal)});

    const auto first = static_cast<int>(patches_.size());
    for (const int moved : {to, from}) {
        Patch& half = patches_.emplace_back(whole);
        half.nodes[moved] = middle->second;
        half.weights[moved] = (whole.weights[from] + whole.weights[to]) / 2.F;
    }
    patches_[patch].halves = first;
    patches_[patch].cut_edge = from;
    ++added_;
    for (const int half : {first, first + 1}) cut(half, cuts, middles, leaves);
}

void PatchMesh::coarsen(std::span<const Vec3f> values, float share, float slack) {
    // Whether the nodes within a patch follow from those values at its corners.
    const auto is_flat = [&](const auto& self, const Patch& patch, std::array<Vec3f, 3> corners, int back) -> bool {
        if (patch.halves == none) return true;
        const int to = (patch.cut_edge + 1) % 3;
        const Vec3f between = (corners[patch.cut_edge] + corners[to]) / 2.F;
        const Vec3f& value = values[2 * middle_of(patch) + back];
        if (largest(each(between - value, fabsf) - value * share) > slack) return false;
        std::array<Vec3f, 3> second = corners;
        corners[to] = second[patch.cut_edge] = between;
        return self(self, patches_[patch.halves], corners, back) &&
               self(self, patches_[patch.halves + 1], second, back);
    };
    // All the patches that were cut at one place stay cut or not together, so no gap opens between them.
    std::vector<bool> stays(places_.size());
    const auto stays_cut = [&](const Patch& patch) {
        return patch.halves != none && stays[nodes_[middle_of(patch)].place];
    };
    for (const Patch& patch : patches_) {
        for (int back = 0; back < 2 && patch.halves != none && !stays_cut(patch); ++back) {
            const auto at = [&](int corner) { return values[2 * patch.nodes[corner] + back]; };
            stays[nodes_[middle_of(patch)].place] = !is_flat(is_flat, patch, {at(0), at(1), at(2)}, back);
        }
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const Patch& patch : patches_ | std::views::reverse) {
            if (patch.halves == none || stays_cut(patch)) continue;
            if (stays_cut(patches_[patch.halves]) || stays_cut(patches_[patch.halves + 1]))
                stays[nodes_[middle_of(patch)].place] = has_grown = true;
        }
    }

    const auto add_leaves = [&](const auto& self, int index) -> void {
        if (!stays_cut(patches_[index])) return leaves_.push_back(index);
        for (const int half : {0, 1}) self(self, patches_[index].halves + half);
    };
    leaves_.clear();
    for (int triangle = 0; std::cmp_less(triangle, patches_.size() - std::size_t{2} * added_); ++triangle)
        add_leaves(add_leaves, triangle);
}

PatchMesh::Spot PatchMesh::find(const Hit<float>& hit) const {
    std::array weights{1 - hit.weights.x - hit.weights.y, hit.weights.x, hit.weights.y};
    const Patch* patch = &patches_[first_patches_[hit.part] + hit.element];
    while (patch->halves != none) {
        const int from = patch->cut_edge;
        const int to = from == 2 ? 0 : from + 1;
        const bool is_second = weights[to] > weights[from];
        const int kept = is_second ? to : from;
        const int moved = from + to - kept;
        weights[kept] -= weights[moved];
        weights[moved] *= 2;
        patch = &patches_[patch->halves + (is_second ? 1 : 0)];
    }
    return {*patch, {weights[0], weights[1], weights[2]}};
}

}  // namespace tondo
