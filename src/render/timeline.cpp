#include "render/timeline.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "render/words.hpp"

namespace tondo {

void choose_animation(Scene& scene, const std::string& choice) {
    std::vector<Animation>& animations = scene.animations;
    if (animations.empty()) fail<UsageError>("--animation {}: the scene has no animation", choice);
    if (std::ranges::count(animations, choice, &Animation::name) > 0) {
        std::erase_if(animations, [&](const Animation& animation) { return animation.name != choice; });
        return;
    }
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < animations.size(); ++index) {
        if (choice == std::to_string(index)) return animations.assign(1, Animation(animations[index]));
        if (!animations[index].name.empty()) names.emplace_back(animations[index].name);
    }
    if (!names.empty()) fail<UsageError>("--animation: {}", unknown_word("animation", choice, names));
    fail<UsageError>("--animation {}: the scene's animations are numbered 0 to {}", choice, animations.size() - 1);
}

std::optional<double> start_time(const Options& options) {
    return !options.time && (options.shutter > 0 || !options.animation.empty()) ? 0 : options.time;
}

double duration_of(const Animation& animation) {
    double duration = 0;
    for (const AnimationChannel& channel : animation.channels) {
        if (!channel.times.empty()) duration = std::max<double>(duration, channel.times.back());
    }
    return duration;
}

double duration_of(const Scene& scene) {
    double duration = 0;
    for (const Animation& animation : scene.animations) duration = std::max(duration, duration_of(animation));
    return duration;
}

}  // namespace tondo
