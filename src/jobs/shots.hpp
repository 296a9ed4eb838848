#pragma once

// The pictures of one run: which moments, and which cameras at each.

#include "tondo/renderer.hpp"

namespace tondo {

inline constexpr double default_fps = 30;

/// How many frames the options ask for, or none if they ask for a still picture. `wants_frames` says that the output
/// is made for a sequence.
std::optional<int> frame_count(const Options& options, double duration, bool wants_frames);

class Shots {
public:
    /// `renderer` must outlive it. If `frames` is set and the options ask for a turntable, the renderer's ask for an
    /// orbit of that many views instead. `views` are used if there are any.
    Shots(Renderer& renderer, const Options& options, std::optional<int> frames, std::vector<Camera> views);

    std::size_t frame_count() const { return std::max<std::size_t>(times_.size(), 1); }
    std::size_t view_count() const { return is_turntable_ ? 1 : cameras_.size(); }

    /// None for a still picture.
    std::optional<double> time_of(std::size_t frame) const {
        return times_.empty() ? std::nullopt : std::optional(times_[frame]);
    }

    /// The camera of a view, for which it poses the renderer only if it must.
    Camera camera_of(std::size_t frame, std::size_t view);
    /// Poses the renderer for a frame, and gives the camera of one of its views.
    Camera go_to(std::size_t frame, std::size_t view);

private:
    Renderer& renderer_;
    bool is_turntable_;
    bool cameras_move_;
    double frames_exposed_;  ///< How many frames' time the shutter is open.
    std::vector<double> times_;
    std::vector<Camera> cameras_;
    std::size_t frame_of_cameras_ = 0;
};

}  // namespace tondo
