#pragma once

// A scene's triangles as patches, which are cut in two across their longest edges (Rivara 1984). Patches that met along
// an edge still do.

#include <functional>
#include <unordered_map>

#include "trace/traced_scene.hpp"

namespace tondo {

class PatchMesh {
public:
    /// A corner that the patches of one smooth surface share. Light is found there, on both of its sides.
    struct Node {
        int place;
        Vec3f normal;  ///< Of the front.
    };
    struct Patch {
        std::array<int, 3> nodes;
        std::array<Vec2f, 3> weights;  ///< Where its corners are in the triangle that it was cut from,
        int part, element;             ///< which is this one.
        int halves = none;             ///< The first of the two, if it is cut,
        int cut_edge = 0;              ///< and the corner at which that edge starts.
    };
    /// How badly an edge needs cutting; 0 if it does not.
    using Urgency = std::function<float(int node, int other)>;

    explicit PatchMesh(const TracedScene& scene);

    std::span<const Node> nodes() const { return nodes_; }
    const Vec3f& position(int node) const { return places_[nodes_[node].place]; }
    /// Also those that are cut.
    std::span<const Patch> patches() const { return patches_; }
    /// The patches that are whole, part by part.
    std::span<const int> leaves() const { return leaves_; }

    /// Cuts the most urgent edges, until about `most_added` is reached. Returns whether it cut any.
    bool refine(const Urgency& urgency, int most_added);

    /// Takes back the cuts without which `values`, by side, are still drawn to within `share` of themselves plus
    /// `slack`. Nothing may be refined or found afterwards.
    void coarsen(std::span<const Vec3f> values, float share, float slack);

    struct Spot {
        const Patch& patch;
        Vec3f weights;  ///< Of its corners.
    };
    /// The leaf that a ray has hit. Its part must have patches.
    Spot find(const Hit<float>& hit) const;
    static bool has_patches(const Part& part) { return part.topology == Topology::triangles && !part.is_lamp; }

private:
    /// The place in the middle of each edge that is to be cut, by the places of its ends.
    using Cuts = std::unordered_map<std::uint64_t, int>;

    void add_nodes(std::span<const Vec3f> corners, std::span<const Vec3f> normals);
    int middle_of(const Patch& patch) const { return patches_[patch.halves].nodes[(patch.cut_edge + 1) % 3]; }
    std::uint64_t key_of(const Patch& patch, int edge) const;
    float length_of(const Patch& patch, int edge) const;
    int longest_edge(const Patch& patch, const Cuts* among = nullptr) const;
    void cut(int patch, const Cuts& cuts, std::unordered_map<std::uint64_t, int>& middles, std::vector<int>& leaves);

    std::vector<Vec3f> places_;
    std::vector<Node> nodes_;
    std::vector<Patch> patches_;
    std::vector<int> first_patches_;  ///< By part.
    std::vector<int> leaves_;
    int added_ = 0;  ///< How many cuts have been made.
};

}  // namespace tondo
