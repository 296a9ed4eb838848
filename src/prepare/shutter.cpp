#include "prepare/shutter.hpp"

namespace tondo {

Moments::Moments(const Scene& scene, const Options& options) {
    if (options.shutter == 0 || scene.animations.empty()) {
        poses.push_back(pose_scene(scene, options.time));
        return;
    }
    // Things move in straight lines between poses. With eight steps, half a turn shrinks by 2%.
    constexpr int steps = 8;
    for (int step = 0; step <= steps; ++step) {
        poses.push_back(pose_scene(scene, options.time.value_or(0) + options.shutter * (step - steps / 2.0) / steps));
    }
}

}  // namespace tondo
