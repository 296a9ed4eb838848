#include "scene/pose.hpp"

#include <algorithm>
#include <bitset>

#include "scene/animation.hpp"
#include "scene/hierarchy.hpp"

namespace tondo {
namespace {

/// What animation can change of a node.
struct NodeState {
    Vec3d translation;
    Vec4d rotation;
    Vec3d scale;
    std::vector<float> morph_weights;
    std::bitset<4> is_animated;  ///< By `AnimatedProperty`.

    void set(AnimatedProperty property, const std::vector<double>& value) {
        is_animated.set(static_cast<std::size_t>(property));
        switch (property) {
            case AnimatedProperty::translation:
                translation = {value[0], value[1], value[2]};
                break;
            case AnimatedProperty::rotation:
                rotation = {value[0], value[1], value[2], value[3]};
                break;
            case AnimatedProperty::scale:
                scale = {value[0], value[1], value[2]};
                break;
            case AnimatedProperty::morph_weights:
                morph_weights.assign(value.begin(), value.end());
                break;
        }
    }
};

void play(const std::vector<Animation>& animations, double time, std::vector<NodeState>& states) {
    const auto is_taken = [&](const AnimationChannel& channel) {
        return states[channel.node].is_animated.test(static_cast<std::size_t>(channel.property));
    };
    for (const Animation& animation : animations) {
        // All of a rival is left out, so that a walk does not borrow the arms of a run.
        if (std::ranges::any_of(animation.channels, is_taken)) continue;
        for (const AnimationChannel& channel : animation.channels) {
            states[channel.node].set(channel.property, sample_channel(channel, time));
        }
    }
}

}  // namespace

Pose pose_scene(const Scene& scene, std::optional<double> time) {
    std::vector<NodeState> states;
    states.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        states.push_back({node.translation, node.rotation, node.scale, node.morph_weights});
    }
    if (time) play(scene.animations, *time, states);

    Pose pose;
    pose.world_from_node.resize(scene.nodes.size());
    pose.morph_weights.resize(scene.nodes.size());
    for (const int index : parents_first(scene.nodes)) {
        const Node& node = scene.nodes[index];
        NodeState& state = states[index];
        const Transform local = node.matrix * Transform::from_parts(state.translation, state.rotation, state.scale);
        pose.world_from_node[index] = node.parent == none ? local : pose.world_from_node[node.parent] * local;
        pose.morph_weights[index] = std::move(state.morph_weights);
    }
    return pose;
}

}  // namespace tondo
