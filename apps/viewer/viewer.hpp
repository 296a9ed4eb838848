#pragma once

#include "orbit.hpp"
#include "studio.hpp"
#include "window.hpp"

namespace tondo::viewer {

/// Turns what the user does into requests, and shows the pictures that come of them.
class Viewer {
public:
    /// Throws `Error` if the scene is bad or there is no display.
    Viewer(std::vector<std::filesystem::path> inputs, const std::vector<Setting>& settings);

    /// Until the window is closed.
    void run();

private:
    using Clock = std::chrono::steady_clock;

    Orbit framed();
    // These two say whether another picture is needed.
    bool handle(const SDL_Event& event);
    bool press(SDL_Keycode key);
    void show_new_picture();
    void step(int frames);
    void choose_pass(int steps);
    void print_flags() const;
    void save();
    Options shown_options() const;

    Studio studio_;
    Options options_ = studio_.options();
    Window window_;
    Orbit orbit_ = framed();
    std::unique_ptr<Picture> picture_;
    PassChoice pass_ = options_.pass.front();
    std::optional<double> time_ = options_.time;
    std::optional<Clock::time_point> playing_since_;  ///< When the time was last set.
    bool traces_ = asks_for_rays(options_);
    std::size_t saves_ = 0;
    bool is_open_ = true;
};

}  // namespace tondo::viewer
