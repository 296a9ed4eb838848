#pragma once

#include <chrono>

namespace tondo::cli {

/// Watches a slow render. It draws a bar if standard error is a terminal, and lets Ctrl-C end the render early; a
/// second Ctrl-C ends the program.
class Progress {
public:
    Progress() = default;
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { wipe(); }

    /// Clears the line for a message. The next update draws the bar again.
    void wipe();

    /// Whether the render is to go on.
    bool update(double done);
    static bool was_interrupted();

private:
    using Clock = std::chrono::steady_clock;
    bool has_started_ = false;
    bool is_drawn_ = false;
    Clock::time_point start_, last_drawn_;
};

}  // namespace tondo::cli
