#pragma once

#include "tondo/scene.hpp"
#include "tondo/vacancies.hpp"

namespace tondo {

/// The entries of a list from `begin` up to, but not including, `end`.
struct IndexRange {
    int begin = 0;
    int end = 0;

    bool contains(int index) const { return begin <= index && index < end; }
    bool operator==(const IndexRange&) const = default;
};

/// Where the parts of a model lie in the scene that it was merged into.
struct MergedModel {
    IndexRange nodes;
    IndexRange meshes;
    IndexRange skins;
    IndexRange animations;
};

/// The first of `count` entries side by side: vacant ones, which then are so no longer, or else new ones at the end.
template <class T>
int take_room(std::vector<T>& list, int count, std::set<int>& vacant) {
    int begin = 0;
    int end = 0;
    for (auto next = vacant.begin(); next != vacant.end() && end - begin < count; end = *next++ + 1) {
        if (*next != end) begin = *next;
    }
    if (end - begin < count && end != std::ssize(list)) begin = static_cast<int>(list.size());
    vacant.erase(vacant.lower_bound(begin), vacant.lower_bound(begin + count));
    list.resize(std::max<std::size_t>(list.size(), begin + count));
    return begin;
}

/// Adds the valid scene `model`, with its warnings, to `scene`. Its root nodes become children of the node `parent`,
/// which may be `none`. Its up axis is ignored: turn `parent` to account for it.
MergedModel merge(Scene& scene, Scene model, int parent, Vacancies* vacancies = nullptr);

/// Places a merged model once more, under `parent`. The copy has nodes, skins and animations of its own, as the
/// original's are now, and shares its meshes, materials, images, lights and cameras.
MergedModel place_again(Scene& scene, const MergedModel& model, int parent);

}  // namespace tondo
