#include "scene/merge.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace tondo {
namespace {

/// Follows entries from one place in a list to another. Any other index, such as `none`, stays as it is.
struct Relocation {
    IndexRange from;
    IndexRange to;

    void apply(int& index) const {
        if (from.contains(index)) index += to.begin - from.begin;
    }
};

/// Adds `entries`, which were numbered from `first`.
template <class T>
Relocation insert(std::vector<T>& list, std::vector<T> entries, std::set<int>& vacant, int first = 0) {
    const int count = static_cast<int>(entries.size());
    const int begin = take_room(list, count, vacant);
    std::ranges::move(entries, list.begin() + begin);
    return {{first, first + count}, {begin, begin + count}};
}

template <class T>
Relocation append(std::vector<T>& list, std::vector<T> entries, int first = 0) {
    std::set<int> vacant;
    return insert(list, std::move(entries), vacant, first);
}

template <class T>
std::span<T> part_of(std::vector<T>& list, IndexRange range) {
    return {list.begin() + range.begin, list.begin() + range.end};
}

template <class T>
Relocation duplicate(std::vector<T>& list, IndexRange range) {
    const std::span<T> originals = part_of(list, range);
    return append(list, std::vector<T>(originals.begin(), originals.end()), range.begin);
}

/// Points the added nodes, skins and animations at each other, and hangs the roots from `parent`.
void link_hierarchy(Scene& scene, const Relocation& nodes, const Relocation& skins, IndexRange animations, int parent) {
    for (Node& node : part_of(scene.nodes, nodes.to)) {
        if (nodes.from.contains(node.parent)) {
            nodes.apply(node.parent);
        } else {
            node.parent = parent;
        }
        skins.apply(node.skin);
    }
    for (Skin& skin : part_of(scene.skins, skins.to)) {
        for (int& joint : skin.joints) nodes.apply(joint);
    }
    for (Animation& animation : part_of(scene.animations, animations)) {
        for (AnimationChannel& channel : animation.channels) nodes.apply(channel.node);
    }
}

}  // namespace

MergedModel merge(Scene& scene, Scene model, int parent, Vacancies* vacancies) {
    Vacancies no_vacancies;
    Vacancies& vacant = vacancies != nullptr ? *vacancies : no_vacancies;
    const Relocation images = insert(scene.images, std::move(model.images), vacant.images);
    const Relocation materials = insert(scene.materials, std::move(model.materials), vacant.materials);
    const Relocation meshes = insert(scene.meshes, std::move(model.meshes), vacant.meshes);
    const Relocation lights = insert(scene.lights, std::move(model.lights), vacant.lights);
    const Relocation cameras = append(scene.cameras, std::move(model.cameras));
    const Relocation nodes = insert(scene.nodes, std::move(model.nodes), vacant.nodes);
    const Relocation skins = append(scene.skins, std::move(model.skins));
    const Relocation animations = append(scene.animations, std::move(model.animations));
    append(scene.warnings, std::move(model.warnings));

    for (Material& material : part_of(scene.materials, materials.to)) {
        for_each_texture(material, [&](Texture& texture) { images.apply(texture.image); });
    }
    for (Mesh& mesh : part_of(scene.meshes, meshes.to)) {
        for (Primitive& primitive : mesh.primitives) materials.apply(primitive.material);
    }
    for (Node& node : part_of(scene.nodes, nodes.to)) {
        meshes.apply(node.mesh);
        lights.apply(node.light);
        cameras.apply(node.camera);
    }
    link_hierarchy(scene, nodes, skins, animations.to, parent);
    return {nodes.to, meshes.to, skins.to, animations.to};
}

MergedModel place_again(Scene& scene, const MergedModel& model, int parent) {
    const Relocation nodes = duplicate(scene.nodes, model.nodes);
    const Relocation skins = duplicate(scene.skins, model.skins);
    const Relocation animations = duplicate(scene.animations, model.animations);
    link_hierarchy(scene, nodes, skins, animations.to, parent);
    return {nodes.to, model.meshes, skins.to, animations.to};
}

}  // namespace tondo
