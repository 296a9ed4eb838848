#pragma once

#include "scene/pose.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// The scene while the shutter is open.
struct Moments {
    /// The moment that the options name is the middle of the exposure.
    Moments(const Scene& scene, const Options& options);

    /// Evenly spaced from opening to closing, and odd in number. There is one if nothing is to be blurred.
    std::vector<Pose> poses;

    const Pose& middle() const { return poses[poses.size() / 2]; }
};

}  // namespace tondo
