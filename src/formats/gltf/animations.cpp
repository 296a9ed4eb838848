#include "formats/gltf/animations.hpp"

#include <algorithm>
#include <cstring>

#include "base/parallel.hpp"
#include "formats/gltf/accessor.hpp"
#include "scene/animation.hpp"

namespace tondo::gltf {
namespace {

template <class Vector>
std::vector<float> flattened(const std::vector<Vector>& vectors) {
    std::vector<float> components(vectors.size() * sizeof(Vector) / sizeof(float));
    if (!vectors.empty()) std::memcpy(components.data(), vectors.data(), vectors.size() * sizeof(Vector));
    return components;
}

std::vector<float> read_values(const Accessor& output, AnimatedProperty property) {
    if (property == AnimatedProperty::morph_weights) return output.read<float>();
    return property == AnimatedProperty::rotation ? flattened(output.read<Vec4f>()) : flattened(output.read<Vec3f>());
}

/// `per_value` elements of the output make one value.
void read_keys(const Document& document, Json sampler, std::size_t per_value, AnimationChannel& channel) {
    if (const Json interpolation = sampler["interpolation"]) {
        channel.interpolation = interpolation.choice<Interpolation>({{"STEP", Interpolation::step},
                                                                     {"LINEAR", Interpolation::linear},
                                                                     {"CUBICSPLINE", Interpolation::cubic_spline}});
    }
    channel.times = Accessor(document, sampler["input"]).read<float>();
    if (!std::ranges::is_sorted(channel.times)) sampler["input"].fail("its times are not in order");

    const Accessor output(document, sampler["output"]);
    const std::size_t per_key = per_value * values_per_key(channel.interpolation);
    if (output.count() != per_key * channel.times.size()) {
        sampler["output"].fail("has {} elements, but {} keys need {}", output.count(), channel.times.size(),
                               per_key * channel.times.size());
    }
    channel.values = read_values(output, channel.property);
}

/// `target_counts` has the number of morph targets of each node.
Animation read_animation(const Document& document, Json json, const std::vector<std::size_t>& target_counts) {
    Animation animation{.name = json["name"].text_or_empty()};
    const Table samplers(json, "samplers");
    for (const Json entry : json["channels"].elements()) {
        const Json target = entry["target"].required();
        if (!target["node"]) continue;  // an extension says what it moves
        AnimationChannel channel;
        channel.node = document.nodes.index(target["node"]);
        channel.property = target["path"].choice<AnimatedProperty>({{"translation", AnimatedProperty::translation},
                                                                    {"rotation", AnimatedProperty::rotation},
                                                                    {"scale", AnimatedProperty::scale},
                                                                    {"weights", AnimatedProperty::morph_weights}});
        const std::size_t per_value =
            channel.property == AnimatedProperty::morph_weights ? target_counts[channel.node] : 1;
        if (per_value > 0) read_keys(document, samplers.follow(entry["sampler"]), per_value, channel);
        if (!channel.times.empty()) animation.channels.push_back(std::move(channel));
    }
    return animation;
}

std::vector<std::size_t> morph_target_counts(const Scene& scene) {
    std::vector<std::size_t> of_mesh;
    for (const Mesh& mesh : scene.meshes) {
        std::size_t& count = of_mesh.emplace_back(0);
        for (const Primitive& primitive : mesh.primitives) count = std::max(count, primitive.morph_targets.size());
    }
    std::vector<std::size_t> of_node;
    of_node.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) of_node.push_back(node.mesh == none ? 0 : of_mesh[node.mesh]);
    return of_node;
}

}  // namespace

std::vector<Animation> read_animations(const Document& document, const Scene& scene) {
    const std::vector<Json> all = document.root["animations"].elements();
    const std::vector<std::size_t> target_counts = morph_target_counts(scene);
    std::vector<Animation> animations(all.size());
    parallel_for(all.size(),
                 [&](std::size_t index) { animations[index] = read_animation(document, all[index], target_counts); });
    return animations;
}

}  // namespace tondo::gltf
