#pragma once

// Work in a process of its own, which may crash, hang or run out of memory without harm to this one.

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/descriptor.hpp"

namespace tondo {

struct ProcessLimits {
    double seconds;
    std::uint64_t bytes;  ///< Beyond what the process inherits. Past them, allocations fail.
};

class Isolated {
public:
    enum class Ending : std::uint8_t { finished, crashed, timed_out };
    struct Outcome {
        Ending ending;
        std::string text;  ///< What the work gave, or else the cause.
    };

    /// Forks, and starts `work` in the child. The child does not outlive this object or the calling thread.
    Isolated(const std::function<std::string()>& work, const ProcessLimits& limits);
    Isolated(const Isolated&) = delete;
    Isolated& operator=(const Isolated&) = delete;
    ~Isolated();

    /// None while the work goes on. It does not wait, and is not called again once it has given an outcome.
    std::optional<Outcome> poll();
    /// Sleeps until one of them is ending, or it is time to look at the limits again.
    static void wait_for_any(std::span<const Isolated* const> processes);
    /// Polls until there is an outcome.
    Outcome wait();
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    void end();
    std::string read_result() const;

    double time_limit_;
    Clock::time_point start_ = Clock::now();
    Descriptor result_;    ///< A file in memory, so that the child never waits for a reader.
    Descriptor lifeline_;  ///< A pipe that closes when the child ends.
    pid_t child_ = 0;
};

/// Of the machine, or of this process's control group if that has less.
std::uint64_t available_memory();

}  // namespace tondo
