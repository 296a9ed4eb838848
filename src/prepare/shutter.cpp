#include "prepare/shutter.hpp"

namespace tondo {

Moments::Moments(const Scene& scene, std::optional<double> time, double shutter) {
    if (shutter == 0 || scene.animations.empty()) {
        poses.push_back(pose_scene(scene, time));
        return;
    }
    // Things move in straight lines between poses. With eight steps, half a turn shrinks by 2%.
    constexpr int steps = 8;
    for (int step = 0; step <= steps; ++step) {
        poses.push_back(pose_scene(scene, time.value_or(0) + shutter * (step - steps / 2.0) / steps));
    }
}

}  // namespace tondo
