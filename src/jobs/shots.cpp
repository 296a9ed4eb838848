#include "jobs/shots.hpp"

#include <cmath>
#include <utility>

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace tondo {

std::optional<int> frame_count(const Options& options, double duration, bool wants_frames) {
    if (options.frames) return options.frames;
    const bool plays = duration > 0 && (options.fps || !options.time) && wants_frames;
    if (!plays && !options.turntable) return std::nullopt;

    // A turn takes about four seconds, and a whole number of the animation's loops.
    constexpr double turn = 4;
    const double rest = duration - options.time.value_or(0);
    const double seconds = !options.turntable ? rest
                           : duration > 0     ? duration * std::max(1.0, std::round(turn / duration))
                                              : turn;
    const double count = std::round(seconds * options.fps.value_or(default_fps));
    if (count > limits::frames)
        fail<UsageError>("the animation has {:g} frames, over the limit of {}; give --frames", count, limits::frames);
    return std::max(1, static_cast<int>(std::max(count, 0.0)));
}

Shots::Shots(Renderer& renderer, const Options& options, std::optional<int> frames, std::vector<Camera> views)
    : renderer_(renderer),
      is_turntable_(options.turntable),
      cameras_move_(!options.camera.empty()),
      frames_exposed_(options.shutter * options.fps.value_or(default_fps)),
      cameras_(std::move(views)) {
    const double duration = renderer.duration();
    for (int frame = 0; frame < frames.value_or(0); ++frame) {
        const double time = options.time.value_or(0) + frame / options.fps.value_or(default_fps);
        // Past its end, an animation starts again.
        times_.push_back(duration > 0 && time > duration * (1 + 1e-6) ? std::fmod(time, duration) : time);
    }
    if (!times_.empty()) renderer.set_time(times_[0]);
    if (cameras_.empty()) cameras_ = renderer.cameras(times_);
}

Camera Shots::go_to(std::size_t frame, std::size_t view) {
    if (!times_.empty()) renderer_.set_time(times_[frame]);
    return camera_of(frame, view);
}

Camera Shots::camera_of(std::size_t frame, std::size_t view) {
    if (cameras_move_ && std::exchange(frame_of_cameras_, frame) != frame) {
        renderer_.set_time(times_[frame]);
        cameras_ = renderer_.cameras();
    }
    if (!is_turntable_) return cameras_[view];

    Camera camera = cameras_[frame];
    constexpr int steps = 8;
    const auto count = static_cast<double>(cameras_.size());
    for (int step = 0; step <= steps && frames_exposed_ > 0; ++step) {
        const double turns = (static_cast<double>(frame) + frames_exposed_ * (step - steps / 2.0) / steps) / count;
        const double place = (turns - std::floor(turns)) * count;
        const auto pose = [&](std::size_t later) {
            return cameras_[(static_cast<std::size_t>(place) + later) % cameras_.size()].world_from_camera;
        };
        camera.motion.push_back(Transform::between(pose(0), pose(1), place - std::floor(place)));
    }
    return camera;
}

}  // namespace tondo
