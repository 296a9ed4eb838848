#pragma once

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <span>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace tondo {

/// A pipe whose far end a child holds, so that its parent can sleep until the child ends. Make it before the fork.
class Lifeline {
public:
    // Without a pipe, waiting still ends by the clock.
    Lifeline() { std::ignore = pipe2(ends_.data(), O_CLOEXEC); }
    Lifeline(const Lifeline&) = delete;
    Lifeline& operator=(const Lifeline&) = delete;
    ~Lifeline() {
        leave_to_child();
        if (ends_[0] >= 0) close(ends_[0]);
    }

    /// In the parent, after the fork.
    void leave_to_child() {
        if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
    }

    /// Until one of the children is ending, or it is time to look at the limits and the monitor again.
    static void wait_for_any(std::span<const Lifeline* const> lines) {
        constexpr int longest_milliseconds = 50;
        std::vector<pollfd> watched;
        for (const Lifeline* const line : lines) watched.push_back({.fd = line->ends_[0]});
        // A process closes its files a moment before it can be waited for.
        if (poll(watched.data(), watched.size(), longest_milliseconds) > 0)
            std::this_thread::sleep_for(std::chrono::microseconds(100));
    }

private:
    std::array<int, 2> ends_{-1, -1};
};

}  // namespace tondo
