#pragma once

#include "scene/pose.hpp"

namespace tondo {

/// The scene while the shutter is open.
struct Moments {
    /// `time` is the middle of an exposure of `shutter` seconds.
    explicit Moments(const Scene& scene, std::optional<double> time = {}, double shutter = 0);

    /// Evenly spaced from opening to closing, and odd in number. There is one if nothing is to be blurred.
    std::vector<Pose> poses;

    const Pose& middle() const { return poses[poses.size() / 2]; }
};

}  // namespace tondo
